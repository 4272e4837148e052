site_name: bollhav
site_description: Data models that are loaded window by window, under Apache Airflow
site_dir: build/docs
exclude_docs: "*.py"

theme:
  name: readthedocs
  highlightjs: false
extra_css: [tables.css]

nav:
  - index.md
  - quickstart.md
  - concepts.md
  - How-to guides:
      - guides/load-an-api.md
      - guides/mirror-a-database.md
      - guides/daily-files.md
      - guides/late-data.md
      - guides/fix-a-bad-day.md
      - guides/change-a-model.md
      - guides/get-alerted.md
      - guides/sql-server-alone.md
      - guides/run-in-containers.md
  - Reference:
      - sql-files.md
      - models.md
      - values.md
      - running.md
      - command-line.md
      - operations.md
      - airflow.md
      - sql-server.md
      - page.md
      - migrating.md
  - Python reference:
      - python/keys.md
      - python/model.md
      - python/databases.md
      - python/testing.md
      - python/airflow.md
  - Background:
      - guarantees.md
      - performance.md
      - benchmarks.md
      - comparison.md
      - architecture.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight: { css_class: codehilite }
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 2 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/public_names.py]
            docstring_style: sphinx
            docstring_section_style: list
            docstring_options: { warnings: false }
            allow_inspection: false
            members_order: source
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false
