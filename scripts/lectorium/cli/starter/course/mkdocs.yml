site_name: <<title>>
site_description: A course whose results all come from its code

# With this set, every page gets an edit link.
# repo_url: https://github.com/OWNER/REPOSITORY

theme:
  name: material
  features: [navigation.indexes]

plugins:
  - search
  - lectorium:
      # Anyone can download what pages use from these folders, inside the take-home notebooks.
      public: [snippets]
      numbering: topic

nav:
  - Home: index.md
  - "1. Timing a pendulum": 01-pendulum/index.md
