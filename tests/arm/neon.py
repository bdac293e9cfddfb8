"""Fails unless the CPU backend's hot loops compute on whole NEON registers.

Usage: neon.py OBJDUMP LIBRARY
"""

import re
import subprocess
import sys

# Each pattern must name a function for each type, and all that it names must pass.
HOT_LOOPS = {
    "elementwise": [
        "apply_to_each<fn::add, {T}, {T}>",
        "apply_to_each<fn::sub, {T}, {T}>",
        "apply_to_each<fn::mul, {T}, {T}>",
        "apply_to_each<fn::div, {T}, {T}>",
        "apply_to_each<fn::sqrt, {T}>",
        "apply_to_each<fn::magsq, complex<{T}> >",
        "apply_to_each<Multiply_add, {T},",
        "complex_products<.*, complex<{T}> >",
        "exp_of_each<",
    ],
    "FFT": [
        "Loops<{T}, [^>]*>::pass<",
        "Loops<{T}, [^>]*>::(forward|inverse)_(leaves|edge)<(?!1\\b)",
        "Step_loops<{T}, [^>]*>::(first|later)",
    ],
    "FIR": ["sum_from<{T},", "sum_from<complex<{T}>,"],
    "sums": ["add<Sum<{T}>", "add<Sum<complex<{T}> >", "add_terms<[^,]*, {T},"],
    "matrix product": ["multiply_panels<{T},"],
}
FUNCTION = re.compile(r"^\w+ <(.*Compiled_for.*)>:\n((?:.+\n)+)", re.MULTILINE)
QUALIFIER = re.compile(r"vsip::impl::(cpu::)?|\(anonymous namespace\)::|std::")
ARITHMETIC = re.compile(
    r"^ *(\w+):\tf(?:add|sub|mul|ml[as]|div|sqrt)\tv\d+\.(?:4s|2d)", re.MULTILINE
)
BRANCH = re.compile(r"^ *(\w+):\t(?:b\.\w+|[ct]bn?z)\t(?:[^<]*, )?(\w+) <", re.MULTILINE)


def has_vector_loop(code: str) -> bool:
    """Whether vector arithmetic lies between a conditional branch and its earlier target."""
    loops = [(int(to, 16), int(at, 16)) for at, to in BRANCH.findall(code)]
    places = [int(at, 16) for at in ARITHMETIC.findall(code)]
    return any(first <= place < last for place in places for first, last in loops)


def main(objdump: str, library: str) -> int:
    listing = subprocess.check_output([objdump, "-dC", "--no-show-raw-insn", library], text=True)
    functions = {QUALIFIER.sub("", name): code for name, code in FUNCTION.findall(listing)}
    faults = []
    for work, patterns in HOT_LOOPS.items():
        names = set()
        for pattern in {each.format(T=real) for each in patterns for real in ("float", "double")}:
            found = [name for name in functions if re.search(r"\b" + pattern, name)]
            if not found:
                faults.append(f"no function is named {pattern}")
            names.update(found)
        scalar = [name for name in names if not has_vector_loop(functions[name])]
        faults += [f"no NEON loop in {name}" for name in scalar]
        print(f"{work}: NEON loops in {len(names) - len(scalar)} of {len(names)} functions")
    for fault in sorted(faults):
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
