// The book: its title page, contents, chapters, solutions and index.

#import "settings.typ": *
#import "blocks.typ": anchor, has
#import "pages.typ": dense, frame, kicker, running-head, title-block

// Sets the running head from here on. A page that opens with a title needs none.
#let head(left-side, right-side, opens: false) = {
  [#metadata((left-side, right-side, opens))<head>]
}

#let current-head = context {
  let begun = query(<head>).filter(mark => mark.location().page() <= here().page())
  let on-this-page = begun.filter(mark => mark.location().page() == here().page())
  if begun.len() > 0 and not on-this-page.any(mark => mark.value.last()) {
    running-head(..begun.last().value.slice(0, 2))
  }
}

// The title is a float, which keeps the others from going above it.
#let opening(name, title) = {
  pagebreak(weak: true)
  counter(footnote).update(0)
  place(top, float: true, clearance: 1.6em, v(8mm) + head(name, name, opens: true) + title)
}

// `sections` are those around the page, each with whether it starts here. Pages follow on, to save
// paper, and a section's first needs a fifth of a sheet.
#let chapter(place-name, name, title, sections, is-compact, body) = {
  let part = if sections.len() > 0 { sections.last().first() } else { settings.course }
  let trail = {
    show heading: it => kicker(text(size: 10pt, fill: muted, weight: "regular", it.body))
    for (level, (section, starts)) in sections.enumerate(start: 1) {
      if starts { heading(level: level, section) } else { kicker(section) }
    }
  }
  set heading(offset: sections.len())
  let top-part = title-block(anchor(place-name) + trail, heading(depth: 1, title), none)
  if is-compact { dense(head(part, name, opens: true) + top-part, body) } else {
    if sections.len() == 0 { opening(part, top-part) } else {
      let starts = sections.first().last()
      place.flush()
      v(if starts { 6em } else { 3em }, weak: true)
      if starts {
        block(height: 20%, breakable: false, below: 0pt)
        v(-20%)
        [#metadata(none)<part>]
      }
      top-part
    }
    head(part, name)
    body
  }
}

#let solutions-of(name, body) = {
  heading(depth: 2, outlined: false, bookmarked: true, name)
  head(say("solutions"), name)
  set heading(offset: 2)
  body
}

#let appendix(body) = {
  opening(say("solutions"), title-block(none, heading(depth: 1, say("solutions")), none))
  set text(size: 10pt)
  body
}

// An entry has a term, its anchor and the places that explain it, whose pages are bold. The other
// pages are those of its first use in each part of the book.
#let index(entries) = {
  let title = title-block(head(say("index"), none, opens: true), heading(depth: 1, say("index")), none)
  show: dense.with(title)
  context {
    let parts = query(<head>).filter(mark => mark.value.last()) + query(<part>)
    let parts = parts.map(mark => mark.location().page())
    let uses = (:)
    for use in query(<indexed>) {
      uses.insert(use.value, uses.at(use.value, default: ()) + (use.location(),))
    }
    for (term, name, places) in entries {
      let main = places.filter(has).map(place => locate(label(place)))
      let part-of(at) = parts.filter(start => start <= at.page()).len()
      let shown = (main + uses.at(name, default: ()).dedup(key: part-of)).dedup(key: at => at.page())
      let pages = shown.sorted(key: at => at.page()).map(at => {
        link(at, if at in main { strong(str(at.page())) } else { str(at.page()) })
      })
      if pages.len() > 0 { par(hanging-indent: 1.2em, spacing: 0.6em, (term, ..pages).join(", ")) }
    }
  }
}

#let book(description, address, body) = {
  show: frame.with(settings.course)
  page(footer: none, {
    set par(justify: false)
    set text(hyphenate: false)
    v(1fr)
    title(text(size: 32pt, weight: "semibold", fill: accent, settings.course))
    line(length: 100%, stroke: 1pt + accent)
    text(size: 15pt, description)
    v(2em)
    text(size: 13pt, settings.author)
    v(2fr)
    if address != none { text(fill: muted, say("online", field: address)) }
  })
  set page(header: current-head)
  {
    show outline.entry: set block(breakable: false) // only then does a section stick to it
    show outline.entry.where(level: 1): set block(above: 1.1em, sticky: true)
    show outline.entry.where(level: 1): set text(weight: "semibold")
    set outline.entry(fill: repeat(text(weight: "regular", fill: muted)[.], gap: 0.4em))
    let contents = heading(depth: 1, outlined: false, bookmarked: true, say("contents"))
    let title = title-block(head(say("contents"), none, opens: true), contents, none)
    dense(title, text(size: 10pt, outline(title: none, indent: 1.2em)))
  }
  body
}
