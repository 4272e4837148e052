"""The tags that a model answers to."""

import re
from collections.abc import Set
from dataclasses import KW_ONLY, dataclass

from bollhav.definition.target import Target
from bollhav.definition.validated import Validated

_WORD_BOUNDARY = re.compile(r"[\W_]+|(?<=[^\WA-ZÀ-Þ])(?=[A-ZÀ-Þ])|(?<=[A-ZÀ-Þ])(?=[A-ZÀ-Þ][a-zß-ÿ])")


@dataclass(frozen=True)
class Tags(Validated):
    tags: Set[str] = frozenset()
    _: KW_ONLY
    name_add_to_tags: bool = True
    schema_add_to_tags: bool = True
    catalog_add_to_tags: bool = True
    full_name_add_to_tags: bool = True
    fully_qualified_name_add_to_tags: bool = True
    model_gets_all_tag: bool = True
    unsnake_name_for_tags: bool = True
    unsnake_schema_for_tags: bool = True
    unsnake_catalog_for_tags: bool = True
    unpascal_name_for_tags: bool = False
    unpascal_schema_for_tags: bool = False
    unpascal_catalog_for_tags: bool = False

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
