// Exercises and quizzes: with room to answer in a handout, with solutions in a key, and with the
// page of their solution in the book.

#import "settings.typ": *
#import "blocks.typ": anchor, box-title, has, page-of

#let title-line(title, pointer) = block(sticky: true, width: 100%, below: 0.75em, {
  text(weight: "bold", fill: accent, title)
  if pointer != none { h(1fr); box(text(size: 0.85em, fill: muted, pointer)) }
})

#let points(body) = h(1fr) + box(text(size: 0.9em, weight: "regular", fill: muted, body))

#let exercise(name, title, body, room, solved, (whole, whole-in-key)) = block(
  width: 100%,
  above: 1.6em,
  below: 1.4em,
  breakable: not if kind == "key" { whole-in-key } else { whole },
  {
    let pointer = if kind == "book" and solved {
      context if has(name + " solved") { page-of("solution-on", name + " solved") }
    }
    title-line(anchor(name) + title, pointer)
    body
    if kind == "handout" and room > 0 {
      let dots = (paint: luma(110), thickness: 0.6pt, dash: "dotted")
      let rule = block(width: 100%, height: 8mm, spacing: 0pt, stroke: (bottom: dots))
      block(above: 0.3em, pdf.artifact(rule * room))
    }
  },
)

#let solution(title, body) = if kind == "key" {
  block(
    width: 100%,
    stroke: (left: 1pt + accent),
    inset: (left: 0.9em, y: 0.3em),
    box-title(accent, if title != none { emph(title) }) + body(),
  )
}

#let worked(name, title, body) = block(width: 100%, above: 1.4em, {
  title-line(anchor(name + " solved") + title, context if has(name) { page-of("set-on", name) })
  body
})

#let options(choices) = if kind != "key" {
  let ring = box(baseline: 0.1em, circle(radius: 0.38em, stroke: 0.5pt))
  let letter(number) = box(width: 0.8em, align(left, choices.at(number - 1).first()))
  enum(
    numbering: number => [#ring #h(0.2em) #letter(number)],
    spacing: 0.75em,
    tight: false,
    ..choices.map(array.last),
  )
}

#let blank(unit) = if kind != "key" {
  let rule = box(width: 9em, stroke: (bottom: 0.5pt), outset: (bottom: 2pt))
  block(above: 1.5em)[#say("answer") #rule #unit]
}

#let verdicts(choices) = for (letter, correct, answer, why) in choices {
  let sign = if correct { text(fill: accent)[✓] } else { text(fill: muted)[✗] }
  let answer = if letter != none [#letter.~] + answer
  let marker = box(width: 0.9em, text(font: "DejaVu Sans", size: 0.9em, sign))
  block(spacing: 0.8em, list(marker: marker, indent: 0pt, {
    block(sticky: true, below: 0.55em, if correct { strong(answer) } else { answer })
    text(size: 0.92em, fill: if correct { black } else { luma(60) }, why)
  }))
}

#let mark(number, answer) = box[#strong(number + ".")~#answer]

// A quiz's answers at a glance, for marking.
#let marks(answers) = if answers.len() > 0 {
  set par(justify: false, leading: 0.9em)
  block(width: 100%, fill: tint, inset: 0.9em, answers.join([#h(1.4em, weak: true) ]))
}
