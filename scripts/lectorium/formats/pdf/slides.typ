// A deck, one slide to a page or several. slides.css gives the same layout on the web.

#import "settings.typ": *
#import "blocks.typ"
#import "formulas.typ"

#let (slide-width, slide-height) = (960pt, 540pt)
#let report(..facts) = [#metadata(facts.named())<fact>]

// These take the place of a page's parts.

#let picture(keeps-width: false, ..rest) = blocks.picture(..rest) // among the notes
#let floating(body) = body
#let subheading(depth, body) = block(text(fill: accent, weight: "bold", body))
#let finding(body) = block(width: 100%, above: 8pt, align(center, text(size: 18pt, body)))
#let small-print(body) = block(width: 100%, text(size: 15pt, fill: muted, body))
#let muted-caption(size, body) = align(center, block(align(left, text(size, fill: muted, body))))
#let caption-below(body) = block(width: 100%, above: 2.5pt, muted-caption(17pt, body))
#let caption-above(body) = block(width: 100%, below: 0pt, muted-caption(17pt, body))
#let captioned(body, caption, on-top, whole) = block(width: 100%, {
  let parts = (block(width: 100%, body), muted-caption(15pt, caption))
  stack(spacing: 10pt, ..if on-top { parts.rev() } else { parts })
})
// Only a question has no room for its answer, and its title would be a mere number.
#let exercise(name, title, body, room, ..rest) = block(width: 100%, {
  if room > 0 { block(text(size: 0.8em, fill: accent, strong(title))) }
  body
})
#let solution(title, body) = none
#let options(choices) = enum(
  numbering: number => text(fill: accent, strong(choices.at(number - 1).first())),
  body-indent: 0.8em,
  ..choices.map(array.last),
)
#let quotation(body) = block(stroke: (left: 3pt + luma(210)), inset: (left: 0.8em, y: 0.3em), body)
#let m-display(body, number) = block(width: 100%, spacing: 36pt, text(size: 1.2em, {
  layout(size => report(formula: text.size.pt() * calc.min(1, size.width / (measure(body).width + 1pt))))
  formulas.m-display(body, if number != none { text(size: 0.7em, fill: muted, number) })
}))

// A part is a function of how to draw a picture. Pictures get the height that the rest leaves.
#let fitted-part(part, reserved) = layout(size => {
  let draw(room, file, alt, points, percent, in-text, keeps-width: false) = block(width: 100%, {
    if room != none { layout(line => {
      let natural = measure(image(file))
      let wish = if keeps-width and points != none { points / 0.75 * 1pt } else { line.width }
      if percent != none { wish = line.width * percent / 100 }
      let width = calc.min(wish, line.width, room * (natural.width / natural.height))
      report(picture: file, width: width.pt())
      align(center, image(file, alt: alt, width: width))
    }) }
  })
  let body(room) = block(width: size.width, align(top, (part.body)(draw.with(room))))
  let spare = size.height - measure(body(none)).height - reserved
  let room = calc.max(spare / calc.max(part.pictures, 1), 1pt)
  report(spare: spare.pt(), pictures: part.pictures)
  block(width: 100%, height: size.height, align(part.align, body(room)))
})

#let slide(number, count, title, shape, parts, factor) = block(
  width: slide-width,
  height: slide-height,
  breakable: false,
  clip: true,
  {
    let is-opening = shape == "opening"
    set text(size: 25pt * factor)
    set par(leading: 0.62em, spacing: 1.05em)
    set list(marker: text(fill: accent)[•], spacing: 1.1em)
    set enum(spacing: 1.1em)
    show table: it => context report(table: text.size.pt()) + it
    report(slide: number)
    place(bottom, pad(x: 36pt, bottom: 14pt, text(size: 12pt, fill: muted)[#settings.course #h(1fr) #number / #count]))
    let top-part = if title != none {
      let size = factor * if is-opening { 52pt } else { 33pt }
      set text(fill: accent)
      set par(leading: 0.5em)
      show heading: set text(size: size)
      show heading: it => it.body
      let rule = if is-opening { (stroke: (bottom: 2pt + accent), inset: (bottom: 26pt)) }
      pad(bottom: 22pt, block(width: 100%, ..rule, heading(title)))
    }
    let columns = (beside: (590pt, 274pt), halves: (432pt, 432pt)).at(shape, default: (1fr,))
    let cells = parts.enumerate().map(((index, part)) => {
      set text(size: 22pt * factor) if shape == "beside" and index == 1
      fitted-part(part + (align: if is-opening { top } else { horizon }), part.reserved * 1pt)
    })
    let inset = if is-opening { (x: 72pt, top: 160pt) } else { (x: 36pt, top: 32pt) }
    block(width: 100%, height: 100%, inset: inset + (bottom: 38pt), layout(size => {
      let rest = size.height - measure(block(width: size.width, top-part)).height
      stack(top-part, grid(columns: columns, rows: calc.max(rest, 1pt), column-gutter: 24pt, ..cells))
    }))
  },
)

#let deck(name, slides) = {
  set document(title: name, author: if settings.author == "" { () } else { settings.author }, date: none)
  set text(font: serif, fallback: false, lang: settings.language, hyphenate: false)
  show math.equation: set text(font: maths, fallback: false)
  if kind == "slides" {
    set page(width: slide-width, height: slide-height, margin: 0pt)
    slides.map(array.first).join(pagebreak())
  } else {
    let head = text(size: 9pt, fill: muted)[#settings.course #h(1fr) #emph(name)]
    set page(paper: settings.paper, margin: (x: 14mm, top: 20mm, bottom: 16mm), header: head, numbering: "1")
    set text(size: 10pt)
    let dots = (paint: luma(110), thickness: 0.6pt, dash: "dotted")
    let lines = pdf.artifact(block(width: 100%, height: 8mm, spacing: 0pt, stroke: (bottom: dots)) * 8)
    for (shown, notes) in slides {
      let small = box(stroke: hairline, scale(124mm / slide-width * 100%, reflow: true, shown))
      let row = grid(columns: (124mm, 1fr), column-gutter: 5mm, small, if kind == "notes" { notes } else { lines })
      block(breakable: kind == "notes", below: 14mm, row)
    }
  }
}
