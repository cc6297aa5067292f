// The page, its running heads and titles, and a handout as a whole.

#import "settings.typ": *

#let running-head(left-side, right-side) = {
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

// By depth within the page, because a page's level in the book depends on its sections.
#let headings(unit) = it => {
  let size = (2.1, 1.32, 1.1).at(it.depth - 1, default: 1) * unit
  let above = (0, 2, 1.5).at(it.depth - 1, default: 1.3) * unit
  block(sticky: true, above: above, below: 0.9 * unit, text(size: size, it.body))
}

// A reference sheet, in two columns under its title.
#let dense(title, body) = {
  set page(margin: (x: 15mm, y: 18mm), columns: 2)
  set columns(gutter: 7mm)
  set text(size: 9pt)
  set par(justify: false, spacing: 0.75em)
  place(top, scope: "parent", float: true, clearance: 1.6em, title)
  show heading: headings(8.5pt)
  body
}

#let frame(title, body) = {
  let author = if settings.author == "" { () } else { settings.author }
  set document(title: title, author: author, date: none)
  set page(
    paper: settings.paper,
    margin: if settings.tight { (x: 26mm, y: 21mm) } else { (x: 29mm, top: 26mm, bottom: 25mm) },
    footer: context align(center, text(size: 9pt, fill: muted, str(here().page()))),
  )
  set text(font: serif, fallback: false, size: 11pt)
  set text(lang: settings.language, costs: (hyphenation: 250%))
  set par(justify: true, leading: 0.6em, spacing: 1em)
  set list(indent: 0.5em, marker: ([•], [–]))
  set enum(indent: 0.3em)
  set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt)
  show footnote.entry: set par(justify: false)
  show math.equation: set text(font: maths, fallback: false)
  show math.equation.where(block: true): set block(breakable: false)
  show heading: set par(justify: false)
  show heading: set text(fill: accent, weight: "semibold", hyphenate: false)
  show heading: headings(11pt)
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

#let name-and-date = block(above: 2em, below: 1.6em, {
  let rule(width) = box(width: width, stroke: (bottom: 0.5pt), outset: (bottom: 2pt))
  [#say("name") #rule(3fr) #h(1em) #say("date") #rule(1fr)]
})

#let handout(name, title, sections, address, is-worksheet, body) = {
  let name = if kind == "key" { say("key-of", field: name) } else { name }
  show: frame.with(name)
  set page(header: context if here().page() > 1 { running-head(settings.course, name) })
  let trail = (settings.course, ..sections).join([ #h(0.3em)·#h(0.3em) ])
  let top-part = title-block(
    kicker(trail + if kind == "key" { h(1fr) + box(strong(say("key"))) }),
    heading(depth: 1, title),
    if address != none { say("online", field: address) },
  )
  if is-worksheet { top-part += name-and-date }
  if compact { dense(top-part, body) } else {
    // A float that keeps the others from going above the title.
    place(top, float: true, clearance: 1.6em, top-part)
    body
    place.flush()
    context [#metadata((page: here().page(), share: here().position().y / page.height))<fact>]
  }
}
