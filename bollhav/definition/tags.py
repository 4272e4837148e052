"""The tags that a model answers to."""

import re
from collections.abc import Set
from dataclasses import KW_ONLY, dataclass

from bollhav.definition.target import Target
from bollhav.definition.validated import Validated

_WORD_BOUNDARY = re.compile(r"[\W_]+|(?<=[^\WA-ZÀ-Þ])(?=[A-ZÀ-Þ])|(?<=[A-ZÀ-Þ])(?=[A-ZÀ-Þ][a-zß-ÿ])")


@dataclass(frozen=True)
class Tags(Validated):
    """Which tags a model gets from its names."""

    tags: Set[str] = frozenset()
    """More tags, as in `Model(tags=...)`."""
    _: KW_ONLY
    name_add_to_tags: bool = True
    """Whether its name is a tag."""
    schema_add_to_tags: bool = True
    """Whether its schema is a tag."""
    catalog_add_to_tags: bool = True
    """Whether its catalog is a tag."""
    full_name_add_to_tags: bool = True
    """Whether `schema.name` is a tag."""
    fully_qualified_name_add_to_tags: bool = True
    """Whether `catalog.schema.name` is a tag."""
    model_gets_all_tag: bool = True
    """Whether `all` is a tag."""
    unsnake_name_for_tags: bool = True
    """Whether each part of a `snake_case` name is a tag."""
    unsnake_schema_for_tags: bool = True
    """Whether each part of a `snake_case` schema is a tag."""
    unsnake_catalog_for_tags: bool = True
    """Whether each part of a `snake_case` catalog is a tag."""
    unpascal_name_for_tags: bool = False
    """Whether each word of a `PascalCase` name is a tag, in lower case."""
    unpascal_schema_for_tags: bool = False
    """Whether each word of a `PascalCase` schema is a tag, in lower case."""
    unpascal_catalog_for_tags: bool = False
    """Whether each word of a `PascalCase` catalog is a tag, in lower case."""

    def of(self, target: Target) -> frozenset[str]:
        """The explicit tags, and those derived from the target's names."""
        tags = set(self.tags)
        for part in ("name", "schema", "catalog"):
            text = getattr(target, part) or ""
            if getattr(self, f"{part}_add_to_tags"):
                tags.add(text)
            if getattr(self, f"unsnake_{part}_for_tags"):
                tags.update(text.split("_"))
            if getattr(self, f"unpascal_{part}_for_tags"):
                tags.update(word.lower() for word in _WORD_BOUNDARY.split(text))
        if self.full_name_add_to_tags and target.schema:
            tags.add(f"{target.schema}.{target.name}")
        if self.fully_qualified_name_add_to_tags and target.catalog:
            tags.add(target.declared_name)
        if self.model_gets_all_tag:
            tags.add("all")
        return frozenset(tags - {""})
