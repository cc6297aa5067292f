from tests.courses import cell

PAGE = (
    cell("name = 'é'; SEED = 1  # the page's own\nshare = 1 / (SEED - 30)")
    + "Always. {{ assert SEED > 0 }}\n\n"
    + "Nearly always. {{ assert SEED != 7 }}\n\n"
    + "By luck. {{ assert SEED % 4 == 1 }}\n\n"
    + "In this sample. {{ observe SEED == 1 }}\n"
)


def test_claims_that_rest_on_luck_are_listed_with_how_often_they_fail(course):
    course.page(PAGE).page(cell("x = 1") + "{{ assert x == 2 }}", "unseeded.md")
    result = course.run("lectorium", "check", "--seeds", "20")
    assert result.returncode == 1
    assert "index.md:8: warning: on 1 of 20 seeds, false claim: SEED != 7" in result.stdout
    assert "index.md:10: on 15 of 20 seeds, false claim: SEED % 4 == 1" in result.stdout
    assert "With SEED = 2:" in result.stdout
    assert "1 problem.\n" in result.stdout
    assert "Ran 1 page with 20 other seeds." in result.stdout
    assert not (course.root / ".cache").exists()


def test_only_the_named_pages_run_and_an_error_counts_too(course):
    course.page(cell("SEED = 1") + "{{ assert SEED > 0 }}").page(
        cell("SEED = 1\n1 / (SEED - 2)"), "b.md"
    )
    assert course.run("lectorium", "check", "--seeds", "2", "docs/index.md").returncode == 0
    said = course.run("lectorium", "check", "--seeds", "2", "docs/b.md").stdout
    assert "b.md:3: on 1 of 2 seeds, ZeroDivisionError" in said
    assert course.run("lectorium", "check", "--seeds", "0").returncode == 2
