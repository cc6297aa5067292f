// One variant of an exam, or its key. Each starts on the front of a sheet.

#import "settings.typ": *
#import "blocks.typ"
#import "pages.typ": kicker, name-and-date, running-head, title-block

// A table or a figure stays with the questions about it.
#let floating(body, at-foot) = body
#let captioned(body, caption, on-top, whole) = block(
  width: 100%,
  spacing: 1.4em,
  sticky: whole,
  blocks.captioned(body, caption, on-top, whole),
)

#let paper(name, title, variant, total, body) = {
  let name = if kind == "key" { say("key-of", field: name) } else { name }
  let end = label(variant + " end")
  page(
    header: context if locate(label(variant)).page() < here().page() {
      running-head(name, strong(variant))
    },
    footer: context align(center, text(size: 9pt, fill: muted, {
      let start = locate(label(variant)).page() - 1
      [#(here().page() - start) / #(locate(end).page() - start)]
    })),
    {
      [#metadata(none)#label(variant)]
      counter(footnote).update(0)
      let heads = grid(
        columns: (1fr, auto),
        gutter: 1em,
        align: horizon,
        heading(depth: 1, bookmarked: false, outlined: false, title),
        box(stroke: 0.8pt, inset: 0.6em, text(size: 1.3em, strong(variant))),
      )
      let trail = settings.course + if kind == "key" { h(1fr) + box(strong(say("key"))) }
      title-block(kicker(trail), heads, total)
      if kind != "key" { name-and-date }
      set heading(bookmarked: false)
      body
      [#metadata(none)#end]
      context [#metadata(here().page())<fact>]
    },
  )
  set page(header: none, footer: none)
  pagebreak(weak: true, to: "odd")
}
