"""Markdown and HTML: `bjr` is prose and must change, and `bcp` is not."""

import json

import pytest
from conftest import normalized

MARKDOWN = """---
title: merci bcp
---
# bjr *bjr*

> - bjr `merci bcp
>   bcp` et [bjr](<merci bcp> "merci bcp"), <a
>   title="merci bcp">bjr</a> <code>merci bcp</code> $x = bcp + 1$

```sh
merci bcp
```

    merci bcp

~~~
merci bcp
~~~

$$
merci bcp
$$

| bjr | `bcp` |
|---|---|
| bjr | bjr |

[merci bcp] et ![merci bcp](a.png)

[merci bcp]: http://example.org "merci bcp"

<div title="merci bcp">
bjr <!-- merci bcp -->
</div>
"""
HTML = """<!DOCTYPE html>
<title>bjr</title><style>merci bcp {}</style>
<script>if (a < b) merci bcp</script>
<p class="merci bcp"
   title='a > merci bcp'>bjr <b>bjr</b> &amp; <code>merci <i>bcp</i></code>
<pre>
merci bcp
</pre><!-- merci bcp --><math><mi>bcp</mi></math>
<li>bjr"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(("file_format", "typed"), [("markdown", MARKDOWN), ("html", HTML)])
def test_only_prose_changes(file_format, typed, ending):
    typed = typed.replace("\n", ending)
    assert normalized(typed, file_format) == typed.replace("bjr", "bonjour")


def test_a_wrapped_paragraph_is_one_message():
    found = normalized("bjr et\nmerci bcp\n\nslt\n", "markdown", with_edits=True).splitlines()
    assert [json.loads(line)["text"] for line in found] == ["bjr et\nmerci bcp", "slt"]


def test_a_replacement_stays_text_and_the_diff_has_its_line(command, tmp_path):
    (tmp_path / "own.tsv").write_text("rd\tR&D <b>\n")
    (tmp_path / "a.html").write_text("<p>\n<p>la rd</p>")
    flags = ("-lfr", "a.html", "--replace", "own.tsv")
    assert command("normalize", *flags).stdout == b"<p>\n<p>la R&amp;D &lt;b&gt;</p>"
    assert command("diff", *flags).stdout == b"2: la [-rd-]{+R&D <b>+}\n"
