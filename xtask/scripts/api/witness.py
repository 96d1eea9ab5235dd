"""Prints a Rust program that uses the whole public API in the rustdoc JSON files that it is given.

It calls each function with the types that it took and gave, implements each trait, and demands each
trait implementation with its associated types. So it compiles against a later version just when a
user's program would, wherever an item has moved to and however general it has become. It is only
type-checked, and never run.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Json = Any

FACADES = {"core": "std", "alloc": "std", "serde_core": "serde"}
NO_GENERICS: Json = {"params": [], "where_predicates": []}
UNSTABLE_TRAITS = re.compile(
    r"::(Freeze|UnsafeUnpin|StructuralPartialEq|TrivialClone)$"
)


def variant(value: Json) -> tuple[str, Json]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def listed(parts: Iterable[str]) -> str:
    return "".join(f"{part}, " for part in parts)


class Crate:
    def __init__(self, path: str, public_paths: dict[str, str]) -> None:
        self.json = json.loads(Path(path).read_text())
        self.public_paths = public_paths
        root = self.json["index"][str(self.json["root"])]
        self.exports = list(self.exported(root, root["name"]))
        for name, item in self.exports:
            if item:
                public_paths.setdefault(self.defined_at(item["id"]), name)

    def items(self, ids: Iterable[int | None]) -> list[Json]:
        found = filter(None, (self.json["index"].get(str(id)) for id in ids))
        shown = (item for item in found if "doc(hidden)" not in str(item["attrs"]))
        return [item for item in shown if item["visibility"] in ("public", "default")]

    def exported(self, module: Json, path: str) -> Iterator[tuple[str, Json]]:
        """Each public path, with its item unless that is another crate's."""
        for item in self.items(module["inner"]["module"]["items"]):
            use = item["inner"].get("use")
            name = f"{path}::{(use or item)['name']}"
            target = next(iter(self.items([use["id"]])), None) if use else item
            if target and "module" in target["inner"]:
                yield from self.exported(
                    target, path if use and use["is_glob"] else name
                )
            elif use and use["is_glob"]:
                yield f"{path}::*{self.defined_at(use['id'])}", None
            else:
                yield name, target

    def defined_at(self, id: int) -> str:
        return "::".join(self.json["paths"][str(id)]["path"])

    def path(self, path: Json, bindings: str = "") -> str:
        defined = self.defined_at(path["id"])
        name = self.public_paths.get(defined)
        if name is None:
            # The standard library and serde offer each item from a top-level module.
            crate, module, *_ = defined.split("::")
            name = f"{FACADES.get(crate, crate)}::{module}::{defined.split('::')[-1]}"
        match variant(path["args"] or "none"):
            case "parenthesized", call:
                return f"{name}({listed(map(self.type, call['inputs']))}) -> {self.type(call['output'])}"
            case "angle_bracketed", angled:
                given = (
                    arg.get("lifetime") or self.type(arg["type"])
                    for arg in angled["args"]
                )
                bindings = (
                    listed([*given, *map(self.constraint, angled["constraints"])])
                    + bindings
                )
        return f"{name}<{bindings}>" if bindings else name

    def constraint(self, constraint: Json) -> str:
        kind, to = variant(constraint["binding"])
        return f"{constraint['name']}" + (
            f" = {self.type(to['type'])}"
            if kind == "equality"
            else f": {self.bounds(to)}"
        )

    def bounds(self, bounds: Json) -> str:
        def bound(kind: str, it: Json) -> str:
            if kind == "use":
                return f"use<{listed(variant(captured)[1] for captured in it)}>"
            return (
                str(it)
                if kind == "outlives"
                else "?" * (it["modifier"] == "maybe") + self.path(it["trait"])
            )

        return " + ".join(bound(*variant(each)) for each in bounds)

    def type(self, type: Json) -> str:
        match variant(type or {"tuple": []}):
            case (("generic" | "primitive"), name):
                return str(name)
            case "resolved_path", path:
                return self.path(path)
            case "tuple", parts:
                return f"({listed(map(self.type, parts))})"
            case "slice", element:
                return f"[{self.type(element)}]"
            case "array", it:
                return f"[{self.type(it['type'])}; {it['len']}]"
            case "borrowed_ref", it:
                lifetime = it["lifetime"] or "'_"
                return (
                    f"&{lifetime} {'mut ' * it['is_mutable']}({self.type(it['type'])})"
                )
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", it:
                parts = [
                    *(self.path(each["trait"]) for each in it["traits"]),
                    it["lifetime"],
                ]
                return f"dyn {' + '.join(filter(None, parts))}"
            case "qualified_path", it:
                return f"<{self.type(it['self_type'])} as {self.path(it['trait'])}>::{it['name']}"
        raise ValueError(f"cannot write the type {type}")

    def generics(self, *scopes: Json) -> tuple[list[str], str]:
        """The names of the parameters, and what is asked of them."""
        names, clauses = [], []
        for scope in scopes:
            for parameter in scope["params"]:
                if not (kind := variant(parameter["kind"])[1]).get("is_synthetic"):
                    names.append(parameter["name"])
                    clauses.append(
                        f"{parameter['name']}: {self.bounds(kind.get('bounds', []))}"
                    )
            for clause in (
                each["bound_predicate"] for each in scope["where_predicates"]
            ):
                clauses.append(
                    f"{self.type(clause['type'])}: {self.bounds(clause['bounds'])}"
                )
        return sorted(names), listed(clauses)

    def call(self, path: str, item: Json, scopes: list[Json], given: str = "") -> str:
        """Uses a function or a constant. In `scopes`, `'s` is the lifetime that was left out."""
        kind, it = variant(item["inner"])
        if kind != "function":
            it = {"sig": {"inputs": [], "output": it["type"]}, "generics": NO_GENERICS}
        inputs, output = it["sig"]["inputs"], self.type(it["sig"]["output"])
        types = [self.type(type) for _, type in inputs]
        if inputs and inputs[0][0] == "self" and types[0].startswith("&'_"):
            types[0], output = (
                types[0].replace("'_", "'this", 1),
                output.replace("'_", "'this"),
            )
        elif not inputs:
            output = output.replace("'_", "'static")
        names, clauses = self.generics(*scopes, it["generics"])
        own = [name for name in self.generics(it["generics"])[0] if name[0] != "'"]
        arguments = (
            f"::<{listed(own)}>({listed(f'a{n}' for n in range(len(types)))})"
            * (kind == "function")
        )
        parameters = listed(f"a{n}: {type}" for n, type in enumerate(types))
        return f"fn uses<'this, 's, {listed(names)}>({parameters}) -> {output} where {given}{clauses} {{ {path}{arguments} }}"

    def implementation(self, it: Json) -> Iterator[str]:
        subject, members = (
            self.type(it["for"]).replace("'_", "'s"),
            self.items(it["items"]),
        )
        if it["trait"] is None:
            for member in members:
                yield re.sub(
                    r"\bSelf\b",
                    subject,
                    self.call(f"<Self>::{member['name']}", member, [it["generics"]]),
                )
            return
        types = [
            (member["name"], member["inner"].get("assoc_type")) for member in members
        ]
        bindings = listed(
            f"{name} = {self.type(type['type'])}" for name, type in types if type
        )
        trait = self.path(it["trait"], bindings).replace("'_", "'s")
        if not UNSTABLE_TRAITS.search(trait):
            names, given = self.generics(it["generics"])
            for lifetime in re.findall(r"'\w+", subject + trait):
                given += listed(
                    f"{name}: {lifetime}"
                    for name in names
                    if lifetime == "'s" or name[0] != "'"
                )
            yield demand(
                f"{subject}: {trait}", names, re.sub(r"\bSelf\b", subject, given)
            )

    def trait(self, path: str, it: Json) -> Iterator[str]:
        given, body = f"This: {path}, ", ""
        yield demand(f"This: {self.bounds(it['bounds'])}", ["This"], given)
        types, clauses = ["Any"], f"Self: {self.bounds(it['bounds'])}, "
        for member in self.items(it["items"]):
            name, (kind, inner) = member["name"], variant(member["inner"])
            if kind == "assoc_type":
                yield demand(
                    f"This::{name}: {self.bounds(inner['bounds'])}", ["This"], given
                )
                types.append(name)
                clauses += f"{name}: {self.bounds(inner['bounds'])}, "
                body += f"type {name} = {name}; "
                continue
            this = {
                "params": [{"name": "This", "kind": {"type": {}}}],
                "where_predicates": [],
            }
            yield re.sub(
                r"\bSelf\b",
                "This",
                self.call(f"<This as {path}>::{name}", member, [this], given),
            )
            if kind == "assoc_const":
                body += f"const {name}: {self.type(inner['type'])} = unreachable!(); "
            else:
                names, asked = self.generics(inner["generics"])
                inputs = listed(
                    f"{'self' if arg == 'self' else '_'}: {self.type(type)}"
                    for arg, type in inner["sig"]["inputs"]
                )
                body += f"fn {name}<{listed(names)}>({inputs}) -> {self.type(inner['sig']['output'])} where {asked} {{ unreachable!() }} "
        if not any(
            "generic" in each["inner"]["impl"]["for"]
            for each in self.items(it["implementations"])
        ):
            own = f"Own<{listed(types)}>"
            yield f"struct {own}({listed(types)}); impl<{listed(types)}> {path} for {own} where {clauses} {{ {body} }}"

    def fields(self, subject: str, pattern: str, kind: Json, generics: Json) -> str:
        shape = variant(kind)[1] or []
        fields = self.items(shape["fields"] if isinstance(shape, dict) else shape)
        names, clauses = self.generics(generics)
        taken = listed(f"{field['name']}: a{field['name']}" for field in fields)
        typed = "".join(
            f"let _: {self.type(field['inner']['struct_field'])} = a{field['name']}; "
            for field in fields
        )
        body = f"if let {pattern} {{ {taken} .. }} = it {{ {typed} }}"
        return f"fn uses<{listed(names)}>(it: {subject}<{listed(names)}>) where {clauses} {{ {body} }}"

    def uses(self) -> Iterator[str]:
        for path, item in self.exports:
            if not item or self.public_paths[self.defined_at(item["id"])] != path:
                continue
            match variant(item["inner"]):
                case (("function" | "constant"), _):
                    yield self.call(path, item, [])
                case "trait", it:
                    yield from self.trait(path, it)
                case "struct", it:
                    yield self.fields(path, path, it["kind"], it["generics"])
                case "enum", it:
                    for each in self.items(it["variants"]):
                        yield self.fields(
                            path,
                            f"{path}::{each['name']}",
                            each["inner"]["variant"]["kind"],
                            it["generics"],
                        )
                case "type_alias", it:
                    names = listed(self.generics(it["generics"])[0])
                    yield f"fn uses<{names}>(it: {path}<{names}>) -> {self.type(it['type'])} {{ it }}"
                case kind, _ if kind != "macro":
                    raise ValueError(f"cannot use the {kind} {path}")
        for item in self.items(self.json["index"]):
            it = item["inner"].get("impl")
            if it and not it["blanket_impl"] and not it["is_negative"]:
                yield from (
                    line
                    for line in self.implementation(it)
                    if not self.is_private(line)
                )

    def is_private(self, line: str) -> bool:
        return any(
            path not in self.public_paths.values()
            for path in re.findall(r"clearcut_\w+(?:::\w+)+", line)
        )


def demand(claim: str, names: list[str], given: str) -> str:
    """Code that compiles only if the claim follows from what is given."""
    parameters = f"<'s, {listed(names)}>"
    return f"trait Holds{parameters} where {given}{claim} {{}} impl{parameters} Holds{parameters} for () where {given} {{}}"


def main() -> None:
    public_paths: dict[str, str] = {}
    crates = [Crate(path, public_paths) for path in sys.argv[1:]]
    print("#![allow(warnings)]\nfn main() {}")
    paths = [path for crate in crates for path, _ in crate.exports]
    # A glob stands for the paths in its module, and the loop goes on to those that it adds.
    for path in paths:
        module, is_glob, source = path.partition("::*")
        if is_glob:
            paths += [
                module + each.removeprefix(source)
                for each in paths
                if each.startswith(f"{source}::")
            ]
        else:
            print(f"use {path} as _;")
    for crate in crates:
        for use in crate.uses():
            print(f"const _: () = {{ {use} }};")


if __name__ == "__main__":
    main()
