import re
import shutil
import tempfile
import unittest
from pathlib import Path

from sample import BUILD, ROOT, run


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        shutil.rmtree(BUILD / "packages", ignore_errors=True)
        run(ROOT / "scripts" / "package")

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="belay é ")))

    def check(self, prefix):
        """The installation finds a fault, with neither the checkout nor the build in its files' way."""
        shutil.copy(ROOT / "examples" / "double_free.c", self.home)
        for flags in (["--belay-coverage"], ["-static"]):
            run(prefix / "bin" / "belay-cc", *flags, "double_free.c", "-o", "faulty", cwd=self.home, PATH="/usr/bin")
            self.assertNotIn(bytes(BUILD), (self.home / "faulty").read_bytes())
            run("./faulty", cwd=self.home, status=23, BELAY_OPTIONS="results=results", PATH="/usr/bin")
        report = run(prefix / "bin" / "belay", "report", "results", cwd=self.home, status=23)
        self.assertIn("1 finding in 2 processes: 1 double-free", report)
        self.assertTrue((prefix / "share" / "man" / "man1" / "belay-c++.1").is_file())
        run("cmake", "-S", ROOT / "examples" / "project", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=self.home,
            PATH=f"{Path(shutil.which('cmake')).parent}:/usr/bin")
        self.assertIn(f"{prefix}/lib/cmake/Belay", (self.home / "b" / "CMakeCache.txt").read_text())

    def test_deb(self):
        (package,) = (BUILD / "packages").glob("*.deb")
        run("dpkg-deb", "--extract", package, self.home)
        self.check(self.home / "usr")
        self.assertIn("Inst belay", run("apt-get", "--simulate", "install", package))
        declared = re.sub(r" \(.*?\)", "", run("dpkg-deb", "--field", package, "Depends")).strip().split(", ")
        for file in [*self.home.glob("usr/bin/*"), *self.home.glob("usr/lib/belay/*.so")]:
            for library in re.findall(r"NEEDED.*\[(.*)]", run("readelf", "-d", file)):
                owners = re.findall(r"^([^:\s]+):amd64", run("dpkg-query", "--search", f"*/{library}"), re.MULTILINE)
                self.assertTrue(set(owners) & set(declared), f"{file.name} needs {library}")

    def test_tarball(self):
        (package,) = (BUILD / "packages").glob("*.tar.gz")
        run("tar", "xf", package, cwd=self.home)
        self.check(next(self.home.iterdir()).rename(self.home / "moved"))

    def test_git_url(self):
        with tempfile.TemporaryDirectory() as clone:
            run("git", "clone", ROOT.as_uri(), clone)
            run("scripts/build", cwd=clone, BELAY_BUILD_DIR=f"{clone}/build")
            run("cmake", "--install", "build", "--prefix", self.home / "prefix", cwd=clone)
        self.check(self.home / "prefix")
