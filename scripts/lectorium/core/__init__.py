"""The nouns that every stage shares: page, result, document, locale, problem, settings."""
