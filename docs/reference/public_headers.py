"""Writes the headers as their users see them, for Doxygen. Usage: public_headers.py DIRECTORY

Many public names are declared under impl/, inherited from a class in namespace impl, or made by a
macro. Doxygen would either miss those or show the internals around them. This relies on the layout
that clang-format gives the headers.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"

IMPL_INCLUDE = re.compile(r"^#include <(\w+/impl/.*)>\n", re.M)
IMPL_NAMESPACE = re.compile(r"^namespace ((?:vsip::)?impl)\n.*?^} // namespace \1\n", re.M | re.S)
CLASS = re.compile(r"^(class|struct) (\w+)([^;{(]*)\n\{\n(.*?)^\};", re.M | re.S)
INTERNAL_MEMBER = re.compile(r"\bimpl_\w+ *(\(|=|;)|From_handle|Local_part|Partition|Async_release")
INTERNAL_ALIAS = re.compile(
    r"(using \w+ =)[^;]*(Base::|Access::|[Ss]ubviews?<|[Vv]iew_for<|is_distributed)[^;]*;"
)


def read(name: str) -> str:
    return (INCLUDE / name).read_text()


def public_headers() -> list[str]:
    paths = [*sorted(INCLUDE.glob("vsip/*.hpp")), *sorted(INCLUDE.glob("clvsip/*.hpp"))]
    return [str(path.relative_to(INCLUDE)) for path in paths]


def owners() -> dict[str, str]:
    """Each header under impl/ counts as a part of the public header that is nearest to it."""
    owner = {name: name for name in public_headers()}
    queue = list(owner)
    for name in queue:
        for included in IMPL_INCLUDE.findall(read(name)):
            if included not in owner:
                owner[included] = name
                queue.append(included)
    return owner


def with_includes(name: str, owner: dict[str, str]) -> str:
    def content(match: re.Match[str]) -> str:
        return with_includes(match[1], owner) if owner[match[1]] == name else ""

    return IMPL_INCLUDE.sub(content, read(name))


def with_view_defaults(text: str) -> str:
    """Doxygen ignores the default arguments of a forward declaration."""
    for head, name in re.findall(r"(template .*)\nclass (\w+);", read("vsip/impl/view_fwd.hpp")):
        text = re.sub(rf"template .*(?=\nclass {name} :)", head, text)
    return text


def public_members(body: str, is_public: bool) -> Iterator[str]:
    """Each public declaration in a class's body, with its comment."""
    lines: list[str] = []
    depth = 0
    for line in body.splitlines():
        if label := re.fullmatch(r"(public|protected|private):", line):
            is_public = label[1] == "public"
            continue
        lines.append(line)
        code = line.split("//")[0].rstrip()
        depth += code.count("{") + code.count("(") - code.count("}") - code.count(")")
        if depth == 0 and code.endswith((";", "}")) and not re.match(r" {4}[: ]", code):
            member = "\n".join(lines) + "\n"
            lines = []
            head = re.sub(r"//.*", "", member).split("{")[0]
            is_internal = INTERNAL_MEMBER.search(re.split(r"\s: ", head)[0])
            if is_public and not is_internal and "only to say what is wrong" not in member:
                yield member


def inherited(name: str, base: str, arguments: list[str], constructors: bool) -> list[str]:
    """The public members of a class in impl, as members of the class `name`."""
    pattern = re.compile(rf"^(?:template <(.*)>\n)?class {base}\b(.*)\n\{{\n((?s:.*?))^\}};", re.M)
    found = next(m for path in INCLUDE.rglob("*.hpp") if (m := pattern.search(path.read_text())))
    parameters = [words.split()[-1] for words in found[1].split(",")] if found[1] else []
    renamed = dict(zip(parameters, arguments, strict=True)) | {base: name}
    if "Twin" in renamed:  # Writable_view's base is the read-only view, whose name has its rank.
        renamed["D"] = str(1 + ["Vector", "Matrix", "Tensor"].index(name))
    members = list(public_members(found[3], is_public=False))
    if above := re.search(r"public (\w+_base)<(.*)>", found[2]):
        members = inherited(base, above[1], above[2].split(", "), constructors=False) + members
    return [
        re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), member)
        for member in members
        if constructors or not re.search(rf"\b{base}\(", member)
    ]


def as_seen(match: re.Match[str]) -> str:
    """A class with only its public members, those from a base in impl included."""
    kind, name, bases, body = match.groups()
    members = list(public_members(body, is_public=kind == "struct"))
    if base := re.search(r"public (?:vsip::)?impl::(\w+)(?:<(.*)>)?$", bases):
        arguments = re.findall(r"[\w:]+(?:<[^<>]*>)?", base[2] or "")
        members = inherited(name, base[1], arguments, "using Base::Base" in body) + members
        bases = f" : public {arguments[1]}" if base[1] == "Writable_view" else ""
    shown = [member for member in members if not re.match(r"\s*using \S+::\S+;", member)]
    return f"{kind} {name}{bases}\n{{\npublic:\n{''.join(shown)}}};"


def expand_macros(text: str) -> str:
    """Keeps the definitions of the public ones."""
    text = re.sub(r"^#(include|pragma|error) .*\n", "", text, flags=re.M)
    # __has_include needs somewhere to look, though it is to find nothing.
    paths = ["-nostdinc", f"-I{INCLUDE}"]
    command = ["cpp", "-xc++", "-std=c++20", "-U__cplusplus", "-w", *paths, "-C", "-P", "-dD"]
    text = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return re.sub(r"^#(?!define (CLVSIP_|VSIP_(?!IMPL|[DRH]\b))).*\n", "", text, flags=re.M)


def with_meanings(text: str) -> str:
    """Gives each function that a macro made the meaning that docs/functions.md lists."""
    rows = re.findall(r"^\| (`.*?) \| (.*?) \|", (ROOT / "docs/functions.md").read_text(), re.M)
    meanings = {name: meaning for calls, meaning in rows for name in re.findall(r"(\w+)\(", calls)}

    def commented(match: re.Match[str]) -> str:
        meaning = meanings.get(match[2])
        return f"\n/// For each element: {meaning}.\n{match[1]}" if meaning else match[0]

    return re.sub(r"(template <[^{}\n]*? auto (\w+)\()", commented, text)


def cpp_header(name: str, owner: dict[str, str]) -> str:
    summary = re.match(r"(//.*\n)*", read(name))
    text = IMPL_NAMESPACE.sub("", with_includes(name, owner)).replace("[[nodiscard]] ", "")
    text = with_meanings(expand_macros(CLASS.sub(as_seen, with_view_defaults(text))))
    text = re.sub(r": impl::Has_layout<(.*)>$", r": \1", text, flags=re.M)
    text = re.sub(r"(vsip::)?impl::|VSIP_IMPL_\w+ |^ *using namespace .*", "", text, flags=re.M)
    text = re.sub(r"(///.*\n)*template <.*>\nstruct [\w:]+<Strided<[^;]*;", "", text)
    text = re.sub(r"template <[^>]*Expiring[^}]*\}", "", text)
    text = INTERNAL_ALIAS.sub(r"\1 unspecified;", text)
    about = re.sub(r"^//", "///", summary[0] if summary else "", flags=re.M)
    text = f"/// \\file {name}\n{about}\n{text}"
    # Doxygen would take a header's name for an HTML tag.
    return re.sub(r"(///.* )(<[\w/.]+>)", r"\1`\2`", text)


def c_header() -> str:
    def with_parts(name: str) -> str:
        return IMPL_INCLUDE.sub(lambda part: read(part[1]), read(name))

    def for_each_type(match: re.Match[str]) -> str:
        return read("vsip/impl/c/each_type.h").replace(
            "#include VSIP_IMPL_LIST", with_parts(match[1])
        )

    text = re.sub(r"#define VSIP_IMPL_LIST <(.*)>\n#include .*", for_each_type, read("vsip.h"))
    text = re.sub(r" The prototypes are in .*? lists\.", "", text, flags=re.S)
    # A comment that touches a declaration describes it.
    text = re.sub(r"/\* ((?:(?!\*/).)*\*/\n\w)", r"/** \1", text, flags=re.S)
    return expand_macros(text.replace("/* ", "/** \\file vsip.h\n * ", 1))


def main() -> None:
    owner = owners()
    headers = {name: cpp_header(name, owner) for name in public_headers()}
    for name, text in (headers | {"vsip.h": c_header()}).items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


if __name__ == "__main__":
    main()
