"""Results to a web page, which paper and the take-home notebook also start from."""
