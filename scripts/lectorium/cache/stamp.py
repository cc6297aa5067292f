"""Lets a build with nothing to do end before MkDocs is even imported."""

from pathlib import Path

from lectorium.cache.project import Dependencies, Project, scan
from lectorium.cache.store import COURSE, Store, key_of


def save_stamp(
    store: Store,
    project: Project,
    request: str,
    site: Path,
    dependencies: Dependencies,
    warnings: list[str],
) -> None:
    stamp = {
        "site": str(site),
        "published": key_of(sorted(scan(site).items())),
        "dependencies": dependencies,
        "warnings": warnings,
    }
    store.save(COURSE, "stamp", stamp, _key(project, request))


def warnings_if_current(store: Store, project: Project, request: str) -> list[str] | None:
    """The last build's warnings, if it would come out the same now and its site is untouched."""
    stamp = store.load(COURSE, "stamp", _key(project, request))
    if stamp is None or project.first_change(stamp["dependencies"]):
        return None
    is_untouched = stamp["published"] == key_of(sorted(scan(Path(stamp["site"])).items()))
    return list(stamp["warnings"]) if is_untouched else None


def _key(project: Project, request: str) -> str:
    return key_of(str(project.root), request, project.digests(project.files))
