"""Whether a program that was written to an old schema still works with a new one."""

_LOWER, _UPPER = ("minimum", "minLength", "minItems"), ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def breaks(old, new):
    comparison = _Comparison(old["$defs"], new["$defs"])
    for root in "Request", "Reply", "Push", "ErrorCode", "CloseCode":
        comparison.compare(old["$defs"][root], new["$defs"][root], root, sent=root == "Request")
    return comparison.found


class _Comparison:
    """What a client `sent` must still be taken. What it read must still be there, and of the same kind."""

    def __init__(self, old_parts, new_parts):
        self.found = []
        self._old_parts, self._new_parts = old_parts, new_parts
        self._compared = set()

    def compare(self, old, new, where, sent):
        olds, news = _forms(old, self._old_parts), _forms(new, self._new_parts)
        if where in ("Create.options", "Switch.options"):
            # The first release's schema listed the error codes here by mistake. No server ever took them.
            codes = _forms(self._old_parts["ErrorCode"], self._old_parts)
            olds = {kind: form for kind, form in olds.items() if kind not in codes}
        for kind, form in olds.items():
            if kind not in news:
                self.found.append(f"{where} can no longer be {kind}")
            elif (id(form), sent) not in self._compared:
                self._compared.add((id(form), sent))
                self._compare_form(form, news[kind], form.get("title", where), sent)
        if not sent:
            # New messages, games and words may come. A null or a number in place of a string may not.
            plain = {"null", "boolean", "integer", "number", "string", "array", "anything"}
            self.found += [f"{where} can now be {kind}" for kind in sorted(plain & news.keys() - olds.keys())]

    def _compare_form(self, old, new, where, sent):
        for name, part in old.get("properties", {}).items():
            if (now := new["properties"].get(name)) is None:
                self.found.append(f"{where}.{name} is gone")
                continue
            if "default" in part and now.get("default", ...) != part["default"]:
                self.found.append(f"{where}.{name} has another default")
            self.compare(part, now, f"{where}.{name}", sent)
        before, after = set(old.get("required", ())), set(new.get("required", ()))
        changed, how = (after - before, "is now needed") if sent else (before - after, "may now be left out")
        self.found += [f"{where}.{name} {how}" for name in sorted(changed)]
        for inside in "items", "additionalProperties":
            if isinstance(old.get(inside), dict):
                self.compare(old[inside], new.get(inside) or {}, f"{where}[]", sent)
        if sent:
            tighter = [bound for bound in _LOWER if new.get(bound, -1e99) > old.get(bound, -1e99)]
            tighter += [bound for bound in _UPPER if new.get(bound, 1e99) < old.get(bound, 1e99)]
            self.found += [f"{where} has a tighter {bound}" for bound in tighter]


def _forms(schema, parts):
    """The forms that a value may take, each under a name that does not depend on a Python class's."""
    if "$ref" in schema:
        return _forms(parts[schema["$ref"].rpartition("/")[2]], parts)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return {kind: form for choice in choices for kind, form in _forms(choice, parts).items()}
    if "enum" in schema or "const" in schema:
        return {repr(value): schema for value in schema.get("enum") or [schema["const"]]}
    if "properties" in schema:
        fields = schema["properties"]
        tags = [fields[tag]["enum"][0] for tag in ("type", "game") if len(fields.get(tag, {}).get("enum", ())) == 1]
        # Options alone come in several forms with no tag.
        title = schema.get("title", "")
        return {f"a map ({tags[0]})" if tags else title if title.endswith("Options") else "a map": schema}
    return {schema.get("type", "anything"): schema}
