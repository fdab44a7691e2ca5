import zipfile

import pytest

from modeling_ernie.documents import load_documents

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def tag(name, value):
    return f'<w:{name} w:val="{value}"/>'


def level(depth, form, text, start=1, more=""):
    settings = tag("start", start) + tag("numFmt", form) + tag("lvlText", text) + more
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def instance(list_id, definition, override=""):
    override = override and f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{list_id}">{tag("abstractNumId", definition)}{override}</w:num>'


def defined(*levels, list_id=1):
    definition = f'<w:abstractNum w:abstractNumId="{list_id}">{"".join(levels)}</w:abstractNum>'
    return definition + instance(list_id, list_id)


def paragraph(text, properties="", in_run=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r>{in_run}<w:t>{text}</w:t></w:r></w:p>"


def item(text, depth=0, list_id=1, more="", in_run=""):
    return paragraph(text, f"<w:numPr>{tag('ilvl', depth)}{tag('numId', list_id)}</w:numPr>{more}", in_run)


def style(name, list_id=None, based_on=""):
    numbers = f"<w:pPr><w:numPr>{tag('numId', list_id)}</w:numPr></w:pPr>" if list_id else ""
    return f'<w:style w:type="paragraph" w:styleId="{name}">{tag("basedOn", based_on)}{numbers}</w:style>'


@pytest.fixture
def load(tmp_path):
    def load(numbering, *body, styles="", footnotes=""):
        document = f"<w:body>{''.join(body)}</w:body>"
        parts = {"document": document, "numbering": numbering, "styles": styles, "footnotes": footnotes}
        with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
            for name, content in parts.items():
                archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{content}</w:{name}>")
        loaded = load_documents(tmp_path / "a.docx")
        assert loaded.problems == []
        return loaded

    return load


def text_of(loaded):
    return loaded.documents[0]["text"]


def location(loaded, words):
    evidence = {"source": "context", "document": "a.docx", "start": text_of(loaded).index(words)}
    return loaded.cite({"evidence": [evidence]})["evidence"][0]["location"]


@pytest.mark.parametrize(
    ("form", "pattern", "start", "expected"),
    [
        ("lowerLetter", "(%1)", 1, "(a) Rent\n(b) Keys"),
        ("upperLetter", "%1.", 26, "Z. Rent\n\nAA. Keys"),
        ("lowerRoman", "%1)", 4, "iv) Rent\nv) Keys"),
        ("upperRoman", "Article %1", 1949, "Article MCMXLIX Rent\n\nArticle MCML Keys"),
        ("decimalZero", "%1.", 9, "09. Rent\n10. Keys"),
        ("ordinalText", "%1.", 3, "3. Rent\n4. Keys"),
        ("lowerLetter", "%1.", 5000, "5000. Rent\n\n5001. Keys"),
        ("decimal", "%1.", "damaged", "0. Rent\n1. Keys"),
        ("none", "%1", 1, "Rent\n\nKeys"),
        ("bullet", "o", 1, "- Rent\n- Keys"),
    ],
)
def test_a_number_keeps_its_format_and_start(load, form, pattern, start, expected):
    assert text_of(load(defined(level(0, form, pattern, start)), item("Rent"), item("Keys"))) == expected


def test_the_count_runs_on_after_a_paragraph_and_restarts_under_a_higher_level(load):
    numbering = defined(level(0, "decimal", "%1."), level(1, "lowerLetter", "(%2)"), level(2, "bullet", "o"))
    body = item("A"), item("B", 1), item("C", 2), item("D", 1), paragraph("Plain"), item("E"), item("F", 1)
    loaded = load(numbering, *body)
    assert text_of(loaded) == "1. A\n   (a) B\n      - C\n   (b) D\n\nPlain\n\n2. E\n   (a) F"
    assert location(loaded, "F") == "paragraph 7"


def test_a_level_may_force_digits_and_never_restart(load):
    legal = level(1, "decimal", "%1.%2", more="<w:isLgl/>" + tag("lvlRestart", 0))
    loaded = load(defined(level(0, "upperRoman", "%1."), legal), item("A", 1), item("B"), item("C", 1))
    assert text_of(loaded) == "1.1 A\n\nII. B\n\n2.2 C"


def test_lists_share_a_count_unless_they_override_it(load):
    overrides = ["", tag("startOverride", 7), level(0, "lowerLetter", "(%1)"), level(0, "bullet", "o")]
    numbering = defined(level(0, "decimal", "%1."))
    numbering += "".join(instance(list_id, 1, override) for list_id, override in enumerate(overrides, 2))
    loaded = load(numbering, *(item("A", list_id=list_id) for list_id in (1, 2, 3, 3, 4, 5)))
    assert text_of(loaded).split() == ["1.", "A", "2.", "A", "7.", "A", "8.", "A", "(i)", "A", "-", "A"]


def test_styles_number_headings_and_citations_name_them(load):
    numbering = defined(
        level(0, "decimal", "%1", 2), level(1, "decimal", "%1.%2", 1, tag("pStyle", "Heading2"))
    )
    numbering += defined(tag("numStyleLink", "Letters"), list_id=2)
    numbering += defined(level(0, "lowerLetter", "(%1)"), list_id=3)
    styles = style("Heading1", 1) + style("Heading2", based_on="Heading1") + style("Letters", 3)
    styles += style("Clause", 2, based_on="Subclause") + style("Subclause", based_on="Clause")
    texts = {"Heading1": "Terms", "Heading2": "Fees", "Clause": "Rent", "Subclause": "Keys"}
    body = [paragraph(text, tag("pStyle", name)) for name, text in texts.items()]
    loaded = load(numbering, *body, item("Annex", list_id=0, more=tag("pStyle", "Heading1")), styles=styles)
    assert text_of(loaded) == "# 2 Terms\n\n## 2.1 Fees\n\n(a) Rent\n(b) Keys\n\n# Annex"
    assert location(loaded, "Keys") == 'section "2.1 Fees", paragraph 2'


def test_what_is_left_out_leaves_no_number_and_a_text_box_counts_once(load):
    box = f"<w:pict><w:txbxContent>{item('Box')}</w:txbxContent></w:pict>"
    box = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    loaded = load(
        defined(level(0, "decimal", "%1.")),
        paragraph("", in_run=f"{box}</mc:AlternateContent>"),
        item("", more="<w:rPr><w:del/></w:rPr>"),
        item(""),
        item("Struck", in_run="<w:rPr><w:strike/></w:rPr>"),
        item("Last"),
    )
    assert text_of(loaded).split() == ["1.", "Box", "4.", "Last"]
    assert location(loaded, "Last") == "paragraph 2"


def test_rows_and_footnotes_keep_their_numbers(load):
    rows = [
        f"<w:tr><w:tc>{item('')}</w:tc><w:tc>{paragraph(text)}</w:tc></w:tr>" for text in ("Rent", "Keys")
    ]
    loaded = load(
        defined(level(0, "lowerLetter", "(%1)")),
        f"<w:tbl>{''.join(rows)}</w:tbl>",
        item("Yard", in_run='<w:footnoteReference w:id="2"/>'),
        footnotes=f'<w:footnote w:id="2">{paragraph("Swept")}</w:footnote>',
    )
    assert text_of(loaded).endswith("| (b) | Keys |\n\n(c) Yard\n\n1. Swept")


def test_a_built_in_style_nests_its_list_and_hidden_text_is_left_out(load):
    inner = f'<w:style w:type="paragraph" w:styleId="Inner">{tag("name", "List Bullet 2")}</w:style>'
    bullets = defined(level(0, "bullet", "•")) + defined(level(0, "bullet", "•"), list_id=2)
    hidden = item("Secret", in_run="<w:rPr><w:vanish/></w:rPr><w:br/>")
    shown = item("Hiring", in_run='<w:rPr><w:vanish w:val="0"/></w:rPr>')
    body = item("Budget"), item("Travel", list_id=2, more=tag("pStyle", "Inner")), hidden, shown
    assert load(bullets, *body, styles=inner).documents[0]["text"] == "- Budget\n   - Travel\n- Hiring"
