"""What is easily lost when one pass runs without another."""

from harness import ROOT, CommandTest


class EachPassOff(CommandTest):
    def test_initializers_run(self):
        source = ROOT / "tests" / "programs" / "language" / "initializer_types.lean"
        expected = source.with_suffix(".out").read_text(encoding="utf-8")
        for name in self.beans("passes").stdout.split():
            with self.subTest(name):
                self.assertEqual(self.beans("run", "-O0", f"--no-pass={name}", source).stdout, expected)
