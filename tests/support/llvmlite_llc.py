"""`llc -debug-only=isel`, made of whichever llvmlite this Python has: PYTHON llvmlite_llc.py CASE.json

It compiles CASE.ll with the settings in CASE.json. It shares no code with isel, and runs on Python 3.9 too.
"""

import json
import sys
from pathlib import Path

from llvmlite import binding

settings = json.loads(Path(sys.argv[1]).read_text())
if binding.llvm_version_info < (20,):
    binding.initialize()
binding.initialize_all_targets()
binding.initialize_all_asmprinters()
for option in [*settings["options"], "debug-only=isel"]:
    binding.set_option("llc", "-" + option)
machine = binding.Target.from_triple(settings["triple"]).create_target_machine(
    settings["cpu"], settings["features"], settings["opt"], codemodel="default"
)
lines = Path(sys.argv[1]).with_suffix(".ll").read_text(errors="replace").splitlines()
lines = [line for line in lines if not line.startswith(("target triple", "target datalayout"))]
lines[:0] = [f'target triple = "{settings["triple"]}"', f'target datalayout = "{machine.target_data}"']
module = binding.parse_assembly("\n".join(lines))
module.verify()
print(machine.emit_assembly(module), end="")
