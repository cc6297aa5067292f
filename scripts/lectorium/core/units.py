"""Words that authors and readers write after a number, in the languages that we know."""

# Words that multiply the number before them.
SCALES = {
    word: scale
    for scale, words in {
        0.01: "%|percent|per cent|відсотків|відсотки|відсоток|procent|proc",
        0.001: "‰",
        1e3: "k|thousand|thousands|тис|тисяч|тисячі|тисяча|tys|tysięcy|tysiące|tysiąc",
        1e6: "mn|million|millions|млн|мільйонів|мільйони|мільйон|mln|milionów|miliony|milion",
        1e9: "bn|billion|billions|млрд|мільярдів|мільярди|мільярд|mld|miliardów|miliardy|miliard",
    }.items()
    for word in words.split("|")
}
# Other ways to write the same unit.
SYNONYMS = [
    ["UAH", "₴", "грн", "hryvnia", "гривень", "гривні", "гривня"],
    ["PLN", "zł", "zloty", "złotych", "złote", "złoty"],
    ["USD", "$", "dollar"],
    ["EUR", "€", "euro"],
    ["GBP", "£"],
]
