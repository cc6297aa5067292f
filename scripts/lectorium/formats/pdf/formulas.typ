// The pieces that formulas.py builds formulas from.

#import "settings.typ": serif

#let m-formula(body, alt, block) = math.equation(body, alt: alt, block: block)

// A formula that is wider than the line shrinks to fit.
#let fitted(body, room) = {
  let width = measure(body).width
  if width <= room { return body }
  scale(room / width * 100%, reflow: true, box(width: width, body))
}

// In a sentence, with a little room left for the punctuation after it.
#let m-unbroken(body) = context if measure(body).width < 0.3 * page.width { body } else {
  box(layout(size => fitted(box(body), size.width - 1em.to-absolute())))
}

#let m-display(body, number) = block(width: 100%, spacing: 1em, breakable: false, layout(size => {
  if number == none { return align(center, fitted(body, size.width)) }
  let side = measure(number).width + 8pt
  let balance = if measure(body).width + 2 * side < size.width { side } else { 0pt }
  grid(
    columns: (balance, 1fr, side),
    align: (auto, center + horizon, right + horizon),
    [], fitted(body, size.width - side), number,
  )
}))

// The room that the formula leaves goes to its two outer columns, of which one has the numbers.
#let m-numbered-lines(body) = layout(size => {
  m-display(body(calc.max(0pt, size.width - measure(body(0pt)).width) / 2), none)
})

#let m-letter(letter) = symbol(letter)
#let m-sign(sign) = math.class("normal", symbol(sign))
#let m-word(word) = math.class("normal", math.upright(word))
#let m-large(sign) = math.class("large", math.scripts(symbol(sign)))
#let m-arrow(sign) = math.class("normal", math.stretch(symbol(sign)))
#let m-breakable(operator) = math.class("relation", operator)

#let m-text(words, styles) = {
  let body = text(font: ("New Computer Modern", ..serif), weight: "regular", words)
  if "code" in styles { body = raw(words) }
  if "b" in styles { body = text(weight: "bold", body) }
  if "i" in styles or "em" in styles { body = text(style: "italic", body) }
  if "s" in styles { body = math.cancel(body, angle: 90deg) }
  if "u" in styles { body = math.underline(body) }
  math.class("normal", body)
}

#let m-bracket(side, sign) = if side == "middle" {
  math.class("normal", math.mid(symbol(sign)))
} else { math.class(side, symbol(sign)) }
#let m-fenced(body) = math.class("normal", math.lr(body))
#let m-big(sign, ems) = math.class("normal", math.lr(m-bracket("opening", sign), size: ems * 1em))

#let m-limits(base, fixed, ..limits) = math.attach(math.limits(base, inline: fixed), ..limits)
#let m-scripts(base, ..scripts) = math.attach(math.scripts(base), ..scripts)
#let m-stack(above, below) = math.vec(delim: none, above, below)
#let m-coloured(colour, body) = text(fill: rgb(colour), body)
#let m-sized(factor, body) = text(size: factor * 1em, body)

#let m-flat(body, sides) = box(..sides.map(side => (side, 0pt)).to-dict(), math.equation(body))

#let m-enclosed(body, notations) = {
  if "updiagonalstrike" in notations { body = math.cancel(body) }
  if "downdiagonalstrike" in notations { body = math.cancel(body, inverted: true) }
  if "horizontalstrike" in notations { body = math.cancel(body, angle: 90deg) }
  if "box" in notations {
    body = box(stroke: 0.5pt, inset: 0.3em, math.equation(math.display(body)))
  }
  body
}

#let m-table(rows, display, across, down) = {
  let point = $&$.body
  let aligned((body, side)) = (left: point + body, right: body + point).at(side, default: body)
  math.class("normal", math.mat(
    delim: none,
    column-gap: 0pt,
    row-gap: if display { 0.55em } else { 0.3em },
    augment: (hline: across, vline: down, stroke: 0.5pt),
    ..rows.map(row => row.map(aligned)),
  ))
}
