// What this PDF is, and the look that all of them share.

#let settings = json("settings.json")
#let kind = settings.kind // "handout", "key" or "book"
#let compact = settings.compact
#let say(name, field: none) = settings.labels.at(name).split("{}").join(field)

// Each survives a grey printer.
#let accent = rgb("#17456b")
#let warning = rgb("#9a3f00")
#let muted = luma(85)
#let hairline = 0.4pt + luma(160)
#let tint = luma(246)

#let serif = settings.families
#let monospace = ("DejaVu Sans Mono", ..serif)
#let maths = ("New Computer Modern Math", ..serif)
