"""The project that was run to make the dump of format 3. Like the dump, it is never edited."""

from bollhav import api

FILES = {
    "defaults.toml": "begin = 2024-01-01\n",
    "raw.py": (
        "from bollhav.model import mirror\n"
        "orders = mirror('shop.orders', schema='raw', chunk='@daily', changed_at='changed_at', deletes=None)\n"
    ),
    "core/versions.sql": (
        '/* bollhav\nchunk = "@daily"\nkey = "id"\nwrite_mode = "history"\npartition_on = "placed_at"\n*/\n'
        "SELECT id, placed_at, amount FROM shop.orders WHERE placed_at >= {{ since }} AND placed_at < {{ until }}"
    ),
    "marts/sales.sql": (
        '/* bollhav\nchunk = "@daily"\npartition_on = "day"\n*/\n'
        "SELECT placed_at::date AS day, sum(amount)::int AS amount FROM {{ ref('raw.orders') }}\n"
        "WHERE placed_at >= {{ since }} AND placed_at < {{ until }} GROUP BY 1"
    ),
    "marts/shown.sql": "/* bollhav view = true */ SELECT * FROM {{ ref('marts.sales') }}",
    "marts/total.sql": "/* bollhav */ SELECT sum(amount)::int AS amount FROM {{ ref('marts.shown') }}",
}


def project_in(folder, edits=None):
    """Writes the project's files, and returns its models."""
    for name, text in {**FILES, **(edits or {})}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return api.discover(folder)
