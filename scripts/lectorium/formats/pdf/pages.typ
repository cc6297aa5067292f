// Whole documents: the page, its running heads, the titles and the book's front and back.

#import "settings.typ": *
#import "blocks.typ": anchor

// `opening` labels the page that has the title, and so needs no head.
#let running-head(opening, left-side, right-side) = context {
  if query(label(opening)).all(start => start.location().page() != here().page()) {
    set text(size: 8.5pt, fill: muted, hyphenate: false)
    set par(justify: false)
    grid(
      columns: (auto, 1fr, auto),
      inset: (x, _) => (bottom: 4pt, left: x * 1em),
      align: (left + bottom, auto, right + bottom),
      stroke: (bottom: hairline),
      left-side, [], if right-side != left-side { emph(right-side) },
    )
  }
}

#let frame(title, body) = {
  let author = if settings.author == "" { () } else { settings.author }
  set document(title: title, author: author, date: none)
  set page(
    paper: settings.paper,
    margin: if compact { (x: 15mm, y: 18mm) } else { (x: 29mm, top: 26mm, bottom: 25mm) },
    footer: context align(center, text(size: 9pt, fill: muted, str(here().page()))),
  )
  set text(font: serif, fallback: false, size: if compact { 9pt } else { 11pt })
  set text(lang: settings.language, costs: (hyphenation: 250%))
  set par(justify: not compact, leading: 0.6em, spacing: if compact { 0.75em } else { 1em })
  set list(indent: 0.5em, marker: ([•], [–]))
  set enum(indent: 0.3em)
  set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt)
  show footnote.entry: set par(justify: false)
  show math.equation: set text(font: maths, fallback: false)
  show math.equation.where(block: true): set block(breakable: false)
  show heading: set par(justify: false)
  show heading: set text(fill: accent, weight: "semibold", hyphenate: false)
  // By depth within the page, because a page's level in the book depends on its sections.
  let unit = if compact { 8.5pt } else { 11pt }
  show heading: it => {
    let size = (2.1, 1.32, 1.1).at(it.depth - 1, default: 1) * unit
    let above = (0, 2, 1.5).at(it.depth - 1, default: 1.3) * unit
    block(sticky: true, above: above, below: 0.9 * unit, text(size: size, it.body))
  }
  body
}

#let kicker(body) = block(below: 1em, text(size: 10pt, fill: muted, tracking: 0.02em, body))

#let title-block(above, title, below) = block(width: 100%, below: 1.6em, sticky: true, {
  set par(justify: false)
  above
  title
  if below != none { block(above: 1em, text(size: 9pt, fill: muted, below)) }
  block(above: 0.8em, line(length: 100%, stroke: 0.8pt + accent))
})

#let handout(name, title, sections, address, body) = {
  let name = if kind == "key" { say("key-of", field: name) } else { name }
  show: frame.with(name)
  set page(header: running-head("opening", settings.course, name))
  set page(columns: if compact { 2 } else { 1 })
  set columns(gutter: 7mm)
  let trail = (settings.course, ..sections).join([ #h(0.3em)·#h(0.3em) ])
  let top-part = title-block(
    kicker(anchor("opening") + trail + if kind == "key" { h(1fr) + box(strong(say("key"))) }),
    heading(depth: 1, title),
    if address != none { say("online", field: address) },
  )
  if compact { top-part = place(top, scope: "parent", float: true, clearance: 1.6em, top-part) }
  top-part
  body
}

// `sections` are those around the page, each with whether it starts here.
#let chapter(place, name, title, sections, body) = {
  let part = if sections.len() > 0 { sections.last().first() } else { settings.course }
  set page(header: running-head(place, part, name))
  pagebreak(weak: true)
  counter(footnote).update(0)
  let trail = {
    show heading: it => kicker(text(size: 10pt, fill: muted, weight: "regular", it.body))
    for (level, (section, starts)) in sections.enumerate(start: 1) {
      if starts { heading(level: level, section) } else { kicker(section) }
    }
  }
  set heading(offset: sections.len())
  title-block(v(8mm) + anchor(place) + trail, heading(depth: 1, title), none)
  body
}

#let solutions-of(name, body) = {
  heading(depth: 2, outlined: false, bookmarked: true, name)
  [#metadata(name)<solutions-of>]
  set heading(offset: 2)
  body
}

#let appendix(body) = {
  let current = context {
    let begun = query(<solutions-of>).filter(start => start.location().page() <= here().page())
    if begun.len() > 0 { begun.last().value }
  }
  set page(header: running-head("appendix", say("solutions"), current))
  counter(footnote).update(0)
  title-block(v(8mm) + anchor("appendix"), heading(depth: 1, say("solutions")), none)
  set text(size: 10pt)
  body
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
  {
    set page(header: running-head("contents", settings.course, say("contents")))
    show outline.entry: set block(breakable: false) // only then does a section stick to it
    show outline.entry.where(level: 1): set block(above: 1.1em, sticky: true)
    show outline.entry.where(level: 1): set text(weight: "semibold")
    set outline.entry(fill: repeat(text(weight: "regular", fill: muted)[.], gap: 0.4em))
    let contents = heading(depth: 1, outlined: false, bookmarked: true, say("contents"))
    title-block(v(8mm) + anchor("contents"), contents, none)
    outline(title: none, indent: 1.2em)
  }
  body
}
