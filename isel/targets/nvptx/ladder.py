"""The GPUs and PTX versions in order, and whether ptxas takes some PTX for the ones in its header."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile

from isel.support.diagnostics import Reporter
from isel.table.model import Table
from isel.targets.nvptx import gpus
from isel.targets.nvptx.requirements import DIRECTIVES, requirement_of
from isel.targets.nvptx.statements import mnemonics_in

_LAST_WITHOUT_SYNC = 63  # later versions have only the .sync forms of shfl and vote, from sm_70
_WITHDRAWN = r"(?:shfl|vote)\.(?!sync)"
_OLDEST_IN_EVERY_CUDA = "sm_75"  # ptxas takes PTX for a GPU that it has dropped, if it is to compile for a later one
_TOO_NEW = r"requires|not supported on|does not support"
_PLACE = r"^ptxas[^\n]*?(?:error|fatal) *: "
_NO_PTXAS = "there is no ptxas on the PATH, so inline assembly is checked against isel's own list of instructions"


class PtxLadder:
    def __init__(self, llvm: int, reporter: Reporter) -> None:
        self._reporter = reporter
        self._ptxas = shutil.which("ptxas")
        self.cpus, self._versions = gpus.gpus(llvm), gpus.ptx_versions(llvm)

    def take_lists(self, table: Table) -> None:
        self.cpus = sorted((processor.name for processor in table.processors), key=gpus.split_gpu)
        self._versions = sorted(int(it.flag[3:]) for it in table.features if re.fullmatch(r"ptx\d+", it.flag))

    def versions(self, cpu: str) -> list[str]:
        return [f"+ptx{version}" for version in self._versions if version >= gpus.minimum_ptx(cpu)]

    def fullest_versions(self, cpu: str) -> list[str]:
        has_lost_some = gpus.split_gpu(cpu)[0] >= 70 and gpus.minimum_ptx(cpu) <= _LAST_WITHOUT_SYNC
        return self.versions(cpu)[-1:] + [f"+ptx{_LAST_WITHOUT_SYNC}"] * has_lost_some

    def describe(self, version: str) -> str:
        return f"PTX {version[4:-1]}.{version[-1]}"

    def objection(self, assembly: str) -> str:
        header = re.search(r"\.version (\d+)\.(\d)\s+\.target (\w+)", assembly)
        assert header is not None
        ptx, gpu = int(header[1] + header[2]), header[3]
        if self._ptxas is None:
            self._reporter.note(_NO_PTXAS)
        elif (verdict := self._of_ptxas(self._ptxas, assembly, gpu)) is not None:
            return verdict
        return listed_objection(assembly, gpu, ptx)

    def _of_ptxas(self, ptxas: str, assembly: str, gpu: str) -> str | None:
        """None if it stops for another reason, such as being too old itself, and so says nothing of the subtarget."""
        architecture = max(gpu, _OLDEST_IN_EVERY_CUDA, key=gpus.split_gpu)
        with tempfile.TemporaryDirectory() as folder:
            with open(path := os.path.join(folder, "module.ptx"), "w", encoding="utf-8") as file:
                file.write(assembly)
            command = [ptxas, "-c", "-O0", f"-arch={architecture}", path, "-o", os.path.join(folder, "module.o")]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        errors = re.findall(rf"(?m){_PLACE}(.*)", done.stderr)
        return next((error for error in errors if re.search(_TOO_NEW, error)), None) if done.returncode else ""


def listed_objection(assembly: str, gpu: str, ptx: int) -> str:
    needs = [(mnemonic, requirement_of(mnemonic)) for mnemonic in mnemonics_in(assembly.splitlines())]
    needs += ((name, requirement) for name, pattern, requirement in DIRECTIVES if re.search(pattern, assembly))
    for name, requirement in needs:
        if not requirement.has_gpu(gpu):
            return f"{gpu} does not have {name}"
        if ptx < requirement.ptx:
            return f"{name} needs PTX {requirement.ptx // 10}.{requirement.ptx % 10}"
        if re.match(_WITHDRAWN, name) and ptx > _LAST_WITHOUT_SYNC and gpus.split_gpu(gpu)[0] >= 70:
            return f"{gpu} has {name} only up to PTX 6.3"
    return ""
