// The parts of a page.

#import "settings.typ": *

#let untranslated(body) = text(lang: "en", body)
#let smaller(body) = text(size: 0.88em, body)
#let mono(body) = text(font: monospace, size: 0.8em, hyphenate: false, ligatures: false, body)
#let keycap(body) = box(stroke: hairline, inset: (x: 2pt), outset: (y: 2pt), mono(body))
#let small-print(body) = block(above: 0.7em, width: 100%, text(size: 0.88em, fill: muted, body))
#let separator() = align(center, line(length: 30%, stroke: hairline))
#let lead-in(body) = context {
  block(sticky: true, width: 100%, spacing: par.spacing, body + parbreak())
}
#let quotation(body) = quote(block: true, body)
#let term(body) = block(sticky: true, below: 0.6em, strong(body))
#let cited-work(body) = block(above: 0.8em, par(hanging-indent: 1.2em, justify: false, body))
#let definition(body) = block(above: 0.6em, inset: (left: 1.2em), width: 100%, body)

#let subheading(depth, body) = {
  heading(depth: depth + 1, outlined: false, bookmarked: depth < 3, body)
}

// Links

#let anchor(name) = [#metadata(none)#label(name)]
#let has(name) = query(label(name)).len() == 1
#let address(url, shown) = link(url, text(hyphenate: false, shown))
#let note(name, body) = [#footnote(h(0.2em) + body)#label(name)]
#let note-again(name) = footnote(label(name))

#let indexed(term) = if kind == "book" [#metadata(term)<indexed>]

// The target may be in a part of the page that this PDF leaves out.
#let here-link(name, body) = context if has(name) { link(label(name), body) } else { body }

#let page-of(words, name) = link(label(name), say(words, field: str(locate(label(name)).page())))

#let page-link(name, chapter, url, body) = {
  let online = if url == none { body } else { link(url, body) }
  if kind != "book" { return online }
  context {
    let target = (name, chapter).find(has)
    if target == none { online } else {
      link(label(target), body + text(fill: muted)[ #say("page", field: str(locate(label(target)).page()))])
    }
  }
}

// Boxes

#let box-title(colour, title) = if title != none {
  block(sticky: true, below: 0.7em, text(weight: "bold", fill: colour, title))
}

#let aside(kinds, title, body, whole) = {
  let urgent = kinds.any(name => name in ("warning", "danger", "failure", "bug"))
  let colour = if urgent { warning } else { accent }
  block(
    width: 100%,
    breakable: not whole,
    fill: colour.lighten(95%),
    stroke: (left: 2pt + colour),
    inset: (x: 0.9em, y: 0.8em),
    spacing: 1.2em,
    box-title(colour, title) + body,
  )
}

#let stand-in(body) = box(stroke: hairline, inset: (x: 0.4em, y: 0.3em), baseline: 0.3em, {
  set par(justify: false)
  text(size: 0.88em, fill: muted, body)
})

#let download(file, caption) = aside((), say("download", field: file), caption, true)

#let tab(title, body) = block(
  width: 100%,
  stroke: (left: hairline),
  inset: (left: 0.9em, y: 0.2em),
  box-title(muted, title) + body,
)

// Code

#let keyword(body) = text(weight: "bold", fill: accent, body)
#let comment(body) = text(style: "italic", fill: muted, body)
#let string-literal(body) = text(fill: rgb("#1d5c2e"), body)

// `leads` keeps code on one page with what it printed.
#let listing(lines, printed, whole, leads) = block(
  width: 100%,
  breakable: not whole,
  sticky: leads,
  ..if leads { (below: 0.5em) },
  fill: if not printed { tint },
  stroke: if printed { (left: hairline) },
  inset: (x: 0.6em, y: if printed { 0.3em } else { 0.65em }),
  {
    set text(font: monospace, size: 0.72em, hyphenate: false, ligatures: false, overhang: false)
    set par(justify: false, leading: 0.6em, spacing: 0.6em)
    set align(left)
    let rows = lines.map(((indent, line)) => par(hanging-indent: (indent + 4) * 0.602em, line))
    // No page gets only a line or two of it.
    let together(rows) = block(width: 100%, breakable: false, spacing: 0.6em, rows.join())
    if whole or rows.len() < 8 { rows.join() } else {
      together(rows.slice(0, 4)) + rows.slice(4, -4).join() + together(rows.slice(-4))
    }
  },
)

// Figures and tables

// As wide as asked, in points or percent, but never wider than the line or higher than fits.
#let picture(file, alt, points, percent, in-text) = {
  let sized(room) = {
    let natural = measure(image(file))
    let wish = if points != none { points * 1pt } else { natural.width }
    if percent != none { wish = room * percent / 100 }
    let highest = 0.62 * page.height * (natural.width / natural.height)
    image(file, alt: alt, width: calc.min(wish, room, highest))
  }
  if in-text { context box(sized(0.3 * page.width)) } else {
    block(width: 100%, layout(size => align(center, sized(size.width))))
  }
}

// One line is centred; several are set like the text.
#let legend(body) = align(center, block(align(left, text(size: 0.9em, body))))
#let finding(body) = block(width: 100%, spacing: 0.7em, inset: (x: 1.2em), legend(emph(body)))
#let remark(body) = {
  block(width: 100%, above: 0.6em, inset: (x: 1.2em), legend(text(fill: muted, body)))
}

#let captioned(body, caption, on-top, whole) = {
  show figure: set block(breakable: not whole, spacing: 1.4em)
  show figure: set align(left)
  show figure.caption: it => block(sticky: on-top, width: 100%, inset: (x: 1.2em), it.body)
  figure(
    block(width: 100%, body),
    caption: figure.caption(legend(caption), position: if on-top { top } else { bottom }),
    numbering: none,
    outlined: false,
    kind: "captioned",
    supplement: none,
    gap: 0.8em,
  )
}

// Not in two columns, where a figure is small enough to stay in its place.
#let floating(body, at-foot) = context if page.columns > 1 { body } else {
  place(if at-foot { bottom } else { auto }, float: true, clearance: 1.6em, block(width: 100%, body))
}

#let head-cell(body) = text(weight: "semibold", body)

// `needs` has two lists for each column: the pieces that cannot be wrapped, and the longest cells.
// Each piece comes with the number of columns that share its width.
#let data-table(needs, head, body, heads, rows, whole) = {
  set text(size: 0.9em, hyphenate: false, number-width: "tabular", overhang: false)
  set par(justify: false, leading: 0.5em)
  let padding = 0.55em
  let rule = table.hline(stroke: 0.8pt)
  let ruled(columns) = table(
    columns: columns,
    stroke: (_, y) => {
      if y + 1 == heads { (bottom: 0.5pt) } else if y > heads { (top: 0.3pt + luma(220)) }
    },
    inset: (x: padding, y: 0.42em),
    align: (_, y) => left + if y < heads { bottom } else { top },
    if heads > 0 { table.header(rule, ..head) } else { rule },
    ..body,
    table.hline(y: rows, stroke: 0.8pt),
  )
  let fitted(room) = {
    let widest(pieces) = {
      let widths = pieces.map(((piece, columns)) => measure(piece).width / columns)
      calc.max(0pt, ..widths) + 2.1 * padding.to-absolute()
    }
    let least = needs.map(need => widest(need.first()))
    let most = needs.zip(least).map(((need, least)) => calc.max(least, widest(need.last())))
    if most.sum() <= room { return ruled(most) }
    if least.sum() >= room {
      let factor = room / least.sum()
      return text(size: factor * 1em, ruled(least.map(width => width * factor)))
    }
    // Columns grow by equal steps until they are full, so short phrases stay on one line.
    let spare = room - least.sum()
    let wishes = most.zip(least).map(((most, least)) => most - least).sorted()
    while wishes.len() > 1 and wishes.first() * wishes.len() < spare { spare -= wishes.remove(0) }
    ruled(least.zip(most).map(((least, most)) => calc.min(most, least + spare / wishes.len())))
  }
  let centred = layout(size => align(center, fitted(size.width)))
  block(width: 100%, spacing: 1.5em, breakable: not whole, centred)
}
