- id: prefixlint
  name: prefixlint
  description: Find what breaks LLM prompt caching, in the changed files.
  entry: prefixlint check --force-exclude
  language: python
  files: (?i)\.(py|pyw|ipynb|txt|md|j2|jinja|jinja2|prompt|prompty|tmpl|tpl|toml|(json|jsonl|ndjson|har|yaml|yml)(\.gz)?)$
  # Parallel batches would each read the project, and repeat findings that span files.
  require_serial: true

- id: prefixlint-project
  name: prefixlint (whole project)
  description: Find what breaks LLM prompt caching, in the whole project.
  entry: prefixlint check
  language: python
  pass_filenames: false
  # A commit that only deletes a file can change a prompt too.
  always_run: true
