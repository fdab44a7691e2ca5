import zipfile
from email.message import EmailMessage

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import SAMPLES

from modeling_ernie.documents import load_documents
from modeling_ernie.documents.transcript import TableRow, Transcript
from modeling_ernie.text_layout import read_layout

CHARGES = [
    ["Period", "Charge", "Amount"],
    ["Monthly", "Rent", "$1,200"],
    ["Monthly", "Cleaning", "$150"],
    ["Once", "Deposit", "$3,600"],
]


class Read:
    """One file, as the loader and then the layout reader see it."""

    def __init__(self, path, content=None):
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.loaded = load_documents(path)
        assert self.loaded.problems == []
        self.text = self.loaded.documents[0]["text"]
        self.tables = [
            [[self.text[cell.start : cell.end] for cell in row] for row in table.rows]
            for table in read_layout(self.text).tables
        ]

    def cited(self, words, number=0):
        document = self.loaded.documents[number]
        item = {"source": "context", "document": document["id"], "start": document["text"].index(words)}
        return self.loaded.cite({"evidence": [item]})["evidence"][0]

    def location(self, words, number=0):
        return self.cited(words, number)["location"]


@pytest.mark.parametrize(
    ("name", "cell", "sentence"),
    [
        ("lease.pdf", "page 1", "page 2"),
        ("lease.docx", 'section "Charges", table 1, row 3', 'section "Duties", paragraph 4'),
        ("sources/lease.html", 'section "Charges", table 1, row 3', 'section "Duties", paragraph 4'),
    ],
)
def test_a_lease_reads_alike_in_every_format(name, cell, sentence):
    read = Read(SAMPLES / name)
    assert read.tables == [CHARGES]
    assert "Café. It was signed by Ada Quill on 3 May 2020, and it runs for five years from that" in read.text
    blocks = read_layout(read.text).blocks
    assert [read.text[block.start : block.end] for block in blocks if block.kind == "item"] == [
        "insure the unit",
        "keep the yard clear",
    ]
    assert sum(block.kind == "heading" for block in blocks) == 3
    assert (read.location("$150"), read.location("90 days")) == (cell, sentence)


@pytest.mark.parametrize("name", ["report.pdf", "report.docx"])
def test_columns_running_heads_and_tables_with_no_grid_or_over_two_pages(name):
    read = Read(SAMPLES / name)
    source = Read(SAMPLES / "sources/report.html")
    assert read.tables == source.tables and len(read.tables[1]) == 41
    assert read.tables[0][2] == ["Ferry tickets", "", "640"]
    prose = [part for part in source.text.split("\n\n") if len(part) > 200 and part[0] != "|"]
    assert len(prose) == 2 and "\n\n".join(prose) in read.text
    assert read.text.count("annual report") == 1 and "Page" not in read.text
    if name.endswith("pdf"):
        assert (read.cited("Crate 1 ")["page"], read.cited("Crate 40")["page"]) == (1, 2)


def test_a_browsers_pdf_with_shaded_rows_and_a_wrapped_cell():
    read = Read(SAMPLES / "invoice.pdf")
    assert read.tables == Read(SAMPLES / "sources/invoice.html").tables
    assert "Tidewater Café\n4 Quay Road\n\nInvoice date: 3 May 2024\nDue date: 2 June 2024" in read.text
    assert "$40¹ is kept" in read.text


def test_what_was_typed_into_a_pdf_form_stands_beside_its_label(tmp_path):
    form = """%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots[5 0 R]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 38>> stream
BT /F 12 Tf 70 500 Td (Tenant:) Tj ET
endstream endobj
5 0 obj <</Subtype/Widget/FT/Tx/T(name)/V(Ada Quill)/Rect[150 495 400 513]>> endobj
trailer <</Root 1 0 R>>
"""
    assert Read(tmp_path / "form.pdf", form).text == "Tenant: Ada Quill"


def test_a_workbook_gives_its_visible_cells_as_they_show():
    read = Read(SAMPLES / "sales.xlsx")
    assert read.tables[0][1:] == [
        ["North", "Quayside", "$4,200.50", "12.5%", "2020-05-03"],
        ["North", "Market", "$3,100.00", "33.3%", "2021-11-20"],
        ["Total", "", "$7,300.50", "", ""],
    ]
    assert "old guess" not in read.text
    assert [read.location(words) for words in ("by shop", "$7,300.50", "14 |")] == [
        'sheet "Sales", cell A1',
        'sheet "Sales", cell C7',
        'sheet "Staff", cell C2',
    ]


def test_numbers_keep_their_currency_or_unit(tmp_path):
    cases = [
        (-1200, '"$"#,##0.00_);\\("$"#,##0.00\\)', "-$1,200.00"),
        (1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$1,200"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (3, '0.0" kg"', "3.0 kg"),
        (2_460_000, '[$£-809]0.0,,"M"', "£2,500,000"),
        (3, 'General" kg"', "3 kg"),
        (12000, "0.00E+00", "12000.00"),
        (2024, "General", "2024"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "0.00E+00", "0.0000001"),
        (7, "000", "007"),
        (-50, '0.00" Dr";0.00" Cr"', "-50.00 Cr"),
        (-50, '"$"0.00;"n/a"', "-$50.00"),
        (True, "General", "TRUE"),
    ]
    book = openpyxl.Workbook()
    for row, (value, number_format, _) in enumerate(cases, 1):
        book.active.append(["Case", value])
        book.active.cell(row, 2).number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert [row[1] for row in Read(tmp_path / "a.xlsx").tables[0]] == [shown for *_, shown in cases]


@pytest.mark.parametrize(
    "content",
    [
        'Shop,Revenue\nCafé,"1,200"\nMarket,310\n',
        "\ufeffShop;Revenue\r\nCafé;1,200\r\nMarket;310",
        "sep=;\nShop;Revenue\nCafé;1,200\nMarket;310\n",
        "Shop\tRevenue\nCafé\t1,200\nMarket\t310\n".encode("utf-16"),
        'Sales,\n,\nShop,Revenue,\n\nCafé, "1,200",\n,,\nMarket,310,\n\nFigures in dollars\n',
        "Sales, by shop\nSecond quarter\nDraft\nUnaudited\n\nShop;Revenue\nCafé;1,200\nMarket;310\n",
    ],
    ids=range(6),
)
def test_csv_as_people_save_it(tmp_path, content):
    read = Read(tmp_path / "a.csv", content)
    assert read.tables == [[["Shop", "Revenue"], ["Café", "1,200"], ["Market", "310"]]]


def test_a_sheet_may_hold_several_tables_or_a_single_column(tmp_path):
    read = Read(tmp_path / "a.csv", 'A,B\n"x|\ny",1\n\nC,D\nz,2\n')
    assert read.tables == [[["A", "B"], ["x\\| y", "1"]], [["C", "D"], ["z", "2"]]]
    assert (read.location("1"), read.location("2")) == ("cell B2", "cell B5")
    read = Read(tmp_path / "c.csv", "Account,4471\nBalance,$90\nDay,Payee,Sum\nMonday,Ada,5\nFriday,Bo,7\n")
    assert [table[0] for table in read.tables] == [["Account", "4471"], ["Day", "Payee", "Sum"]]
    read = Read(tmp_path / "b.csv", "Guests\nAda\nQuill, Bo\nCy\n")
    assert read.text == "Guests\n\n- Ada\n- Quill, Bo\n- Cy" and read.location("Cy") == "cell A4"


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.text("a1 |\\\n│", max_size=4), min_size=3, max_size=3), min_size=1, max_size=4))
def test_any_cell_is_cited_in_its_own_column(rows):
    transcript = Transcript()
    transcript.add_table(
        TableRow(
            [f"<{letter}{number}>{cell}" for letter, cell in zip("ACD", row, strict=True)],
            {"row": number},
            "ACD",
        )
        for number, row in enumerate(rows, 1)
    )
    for cell in (f"{letter}{number}" for letter in "ACD" for number in range(1, len(rows) + 1)):
        assert transcript.place_at(transcript.text.index(f"<{cell}>")) == {"cell": cell}


def test_html_gives_what_a_browser_shows(tmp_path):
    page = """<meta charset="iso-8859-1"><title>T</title><script>a = 1</script><nav>Home</nav><!-- no -->
    <table><tr><td><p>It <b>cost</b>\n&euro;5<sup><a href="#n">1</a></sup>, “net”.<p hidden>Gone</table>
    <ol start="3"><li>One<ul><li>Inner</ul><li>Two</ol>
    <table><tr><th colspan="2">Wide<th>C<tr><td>a<td rowspan="2">7<td>1<tr><td>b<td>2</table>"""
    read = Read(tmp_path / "a.html", page.encode("cp1252"))
    assert read.text.startswith("It cost €5, “net”.\n\n3. One\n   - Inner\n4. Two\n\n")
    assert read.tables == [[["Wide", "", "C"], ["a", "7", "1"], ["b", "", "2"]]]


def test_tags_that_are_never_closed_lose_nothing(tmp_path):
    read = Read(tmp_path / "a.html", "".join(f"<font>line {number}<br>" for number in range(1200)))
    assert read.text.split("\n") == [f"line {number}" for number in range(1200)]


def test_text_stays_as_it_is_and_is_cited_by_line(tmp_path):
    read = Read(tmp_path / "a.md", "\r\n# Title\r\n\r\nAda won.\r\n")
    assert read.text == "\n# Title\n\nAda won.\n" and read.cited("Ada")["line"] == 4


def test_an_email_gives_its_richest_body_and_its_attachments(tmp_path):
    forwarded = EmailMessage()
    forwarded["Subject"] = "Keys"
    forwarded.set_content("Hello,\nThe café has 3 keys.", charset="cp1252")
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Café lease", "Ada Quill <ada@example.com>"
    mail.set_content("Rent 5")
    mail.add_alternative("<table><tr><th>Item<th>Cost<tr><td>Rent<td>5</table>", subtype="html")
    mail.get_payload()[1].add_related(b"logo", "image", "png", filename="logo.png", disposition="inline")
    mail.add_attachment((SAMPLES / "sales.xlsx").read_bytes(), "application", "zip", filename="sales.xlsx")
    mail.add_attachment(forwarded)
    for _ in range(2):
        mail.add_attachment("Zoë paid.", charset="latin-1", filename="note.txt")
    read = Read(tmp_path / "a.eml", mail.as_bytes())
    assert read.text.startswith("Subject: Café lease\nFrom: Ada Quill <ada@example.com>\n\n")
    assert read.tables == [[["Item", "Cost"], ["Rent", "5"]]]
    names = ["a.eml", "a.eml/sales.xlsx", "a.eml/message.eml", "a.eml/note.txt", "a.eml/note.txt (2)"]
    assert [document["id"] for document in read.loaded.documents] == names
    assert (read.location("Ada"), read.location("café", 2)) == ("header From", "body, line 2")
    assert read.cited("12.5%", 1)["cell"] == "D4" and read.location("Zoë", 4) == "line 1"


def test_struck_out_text_is_left_out_and_preformatted_lines_stay_apart(tmp_path):
    read = Read(tmp_path / "a.html", "<p>Now <del>$50</del><s>$45</s>$40<pre>5<br>6</pre>")
    assert read.text == "Now $40\n\n5\n6"


def test_a_word_field_shows_its_value(tmp_path):
    field = b"""<w:p><w:r><w:t>Total</w:t><w:cr/></w:r><w:fldSimple w:instr="IF 2 > 1 =SUM(ABOVE)">
    <w:r><w:t>4,950</w:t></w:r></w:fldSimple></w:p>"""
    with zipfile.ZipFile(SAMPLES / "lease.docx") as lease, zipfile.ZipFile(tmp_path / "a.docx", "w") as copy:
        for name in lease.namelist():
            copy.writestr(name, lease.read(name).replace(b"<w:body>", b"<w:body>" + field))
    assert Read(tmp_path / "a.docx").text.startswith("Total\n4,950\n\n")


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("iso-8859-1", "cp1252"),
        ("latin1", "cp1252"),
        ("us-ascii", "utf-8"),
        ("unknown-8bit", "cp1252"),
        ("utf-8", "cp1252"),
    ],
)
def test_a_wrongly_declared_charset_is_read_as_it_was_meant(tmp_path, declared, actual):
    text = "Zoë paid €5."
    (tmp_path / "a.eml").write_text(f"Content-Type: text/plain; charset={declared}\n\n{text}", actual)
    (tmp_path / "a.html").write_text(f"<meta charset={declared}>{text}", actual)
    assert [document["text"] for document in load_documents(tmp_path, "cp1252").documents] == [text] * 2


def test_an_attachment_needs_no_name_and_a_signature_is_none(tmp_path):
    body = EmailMessage()
    body.set_content("See the list.")
    body.add_attachment("Item,Cost\nRent,5\n", subtype="csv")
    mail = (
        f"Content-Type: multipart/signed; boundary=part\n\n--part\n{body}\n--part\n"
        "Content-Type: application/pkcs7-signature; name=smime.p7s\n\nMIAG\n--part--\n"
    )
    documents = Read(tmp_path / "a.eml", mail).loaded.documents
    assert [document["id"] for document in documents] == ["a.eml", "a.eml/attachment.csv"]


def one_page(path, operators):
    path.write_text(
        "%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n"
        "2 0 obj\n<</Type/Pages/Kids[3 0 R]/Count 1>>\nendobj\n"
        "3 0 obj\n<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>\nendobj\n"
        f"4 0 obj\n<</Length 0>>\nstream\nBT /F 12 Tf {operators} ET\nendstream\nendobj\n"
        "trailer\n<</Root 1 0 R>>\n%%EOF\n"
    )
    return path


def test_figures_printed_sideways_stay_apart(tmp_path):
    page = one_page(tmp_path / "a.pdf", "0 1 -1 0 99 300 Tm (1200) Tj 0 1 -1 0 99 400 Tm (150) Tj")
    assert Read(page).text == "1200 150"


def test_words_whose_font_gives_no_text_are_reported(tmp_path):
    loaded = load_documents(one_page(tmp_path / "a.pdf", r"99 400 Td (The total is \001\002) Tj"))
    assert loaded.documents[0]["text"] == "The total is"
    assert loaded.problems == [
        "a.pdf: left out words of page 1: their font gives no text; run it through OCR"
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Shop,Sum,Note\nCafé,5\nMarket,7,late\nYard,9\nMill,2\n",
        "Account,4471\nPeriod,2020-01-01,2020-02-01\nBalance,9\n\nDay,Payee,Sum\n1,Ada,5\n2,Bo,7\n",
        "Shop,Sum\nCafé,5\nMarket,7\nSource: tills, receipts, and guesses\n",
    ],
    ids=["optional cells", "preamble", "note"],
)
def test_rows_of_a_csv_may_differ_in_length(tmp_path, content):
    assert "| 7 |" in Read(tmp_path / "a.csv", content).text


FULL_LINE = "The tenant of the unit on the quay has agreed with the owner of the yard on all of the"


@pytest.mark.parametrize(
    ("above", "below", "expected"),
    [
        (f"{FULL_LINE} mainte-", "nance.", "the maintenance."),
        ("Mainte-", "nance is due.", "Maintenance is due."),
        (f"{FULL_LINE} demur-", "rage, as demurrage is due.", "the demurrage, as"),
        (f"{FULL_LINE} coordi-", "nation, or coordi-nation.", "the coordi-nation, or"),
        (f"{FULL_LINE} well-", "known terms.", "the well-known terms."),
        (f"{FULL_LINE} re-", "sign fees.", "the re-sign fees."),
        (f"{FULL_LINE} 10-", "20 days.", "the 10-20 days."),
        (f"{FULL_LINE} sum -", "cost.", "the sum - cost."),
        (f"{FULL_LINE} a.org/mainte-", "nance", "a.org/mainte-nance"),
    ],
    ids=range(9),
)
def test_a_hyphen_at_a_lines_end_goes_only_if_it_breaks_a_word(tmp_path, above, below, expected):
    page = one_page(tmp_path / "a.pdf", f"50 500 Td ({above}) Tj 0 -14 Td ({below}) Tj")
    assert expected in Read(page).text


def test_a_hyphen_is_mended_between_blocks_but_not_between_cells(tmp_path):
    page = one_page(tmp_path / "a.pdf", "50 500 Td (It needs mainte-) Tj 0 -90 Td (nance now.) Tj")
    assert Read(page).text == "It needs maintenance now."
    rows = [["Item", "Sum"], ["mainte-", "-5"], ["nance", "12"], ["Days 10-20", "7"]]
    cells = "".join(f"({item}) Tj 200 0 Td ({amount}) Tj -200 -14 Td " for item, amount in rows)
    assert Read(one_page(tmp_path / "b.pdf", f"50 500 Td {cells}")).tables == [rows]


def gridless_table(path, rows):
    cells = "".join(f"({item}) Tj 200 0 Td ({amount}) Tj -200 -14 Td " for item, amount in rows)
    return Read(one_page(path, f"50 500 Td {cells}")).tables


@pytest.mark.parametrize("amount", ["10-20", r"10\26120", "$5 - $7.50", "-5 to 10%", "2000-3000"])
def test_a_range_of_figures_keeps_its_row_apart(tmp_path, amount):
    rows = [["Item", "Sum"], ["Rent", "-5"], ["nance", amount], ["Days", "7"]]
    [table] = gridless_table(tmp_path / "a.pdf", rows)
    assert table == [*rows[:2], ["nance", amount.replace(r"\261", "–")], rows[3]]


@pytest.mark.parametrize("wrapped", ["2019-20", "2019-2020", "2020-05-03", "10-day"])
def test_years_dates_and_words_are_no_range_of_figures(tmp_path, wrapped):
    rows = [["Item", "Sum"], ["Rent", "5"], ["due", wrapped], ["Days", "7"]]
    assert gridless_table(tmp_path / "a.pdf", rows) == [[rows[0], ["Rent due", f"5 {wrapped}"], rows[3]]]


def pdf_of(*pages):
    """Each page is a list of drawing commands, or of (x, y, text)."""
    face = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>".format
    font = f"<</Font<</F{face('Helvetica')}/C{face('Courier')}>>>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        drawn = "\n".join(
            part if isinstance(part, str) else "BT /F 10 Tf {} {} Td ({}) Tj ET".format(*part)
            for part in page
        )
        box = f"/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R/Resources{font}"
        objects += [
            f"<</Type/Page/Parent 2 0 R{box}>>",
            f"<</Length {len(drawn)}>> stream\n{drawn}\nendstream",
        ]
    body = "".join(f"{number} 0 obj {text} endobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n"


def statement_page(number, account, *rows):
    head = [(50, 780, "Northern Bank"), (50, 765, f"Account {account}"), (500, 765, f"Page {number} of 2")]
    cells = [
        (50 + 200 * column, 700 - 18 * index, text)
        for index, row in enumerate([("Payee", "Paid"), *rows])
        for column, text in enumerate(row)
    ]
    return [*head, *cells, (50, 45, "We are a bank."), (50, 33, "Registered in England.")]


@pytest.mark.parametrize(("account", "heights"), [("A1", [5]), ("B2", [3, 3])])
def test_running_heads_and_feet_of_several_lines_cut_no_table(tmp_path, account, heights):
    first = statement_page(1, "A1", ("Rent", "850"), ("Fuel", "55"))
    second = statement_page(2, account, ("Gas", "88"), ("Food", "31"))
    read = Read(tmp_path / "a.pdf", pdf_of(first, second))
    assert list(map(len, read.tables)) == heights
    assert [read.text.count(words) for words in ("Northern", "A1", "a bank", "England")] == [1] * 4


def test_what_only_recurs_near_a_pages_edge_is_kept(tmp_path):
    pages = [
        [
            (50, 780, "Acme"),
            (50, 765, f"For {name}"),
            (50, 400, "Work"),
            (50, 48, "Due $50"),
            (50, 33, "Thanks"),
        ]
        for name in ("Ann", "Bob", "Ann")
    ]
    text = Read(tmp_path / "a.pdf", pdf_of(*pages)).text
    assert [text.count(words) for words in ("Acme", "Ann", "$50", "Thanks")] == [1, 2, 3, 1]


def test_a_pdfs_letter_o_is_a_bullet_only_in_words_font_for_it(tmp_path):
    item = ["BT /C 10 Tf 50 500 Td (o) Tj ET", (70, 500, "Tent")]
    assert Read(tmp_path / "a.pdf", pdf_of(item)).text == "◦ Tent"
    rows = [["Mark", "Meaning"], ["o", "Open"], ["x", "Closed"]]
    cells = [(50 + 99 * x, 500 - 18 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    assert Read(tmp_path / "b.pdf", pdf_of(cells)).tables == [rows]


def test_a_pdfs_bullet_may_be_drawn_or_have_no_letter(tmp_path):
    dot = "50 503 m 50 505 53 505 53 503 c 53 501.5 l 51.5 501.5 l 50 501.5 l 50.5 504.5 l f"
    page = [dot, (60, 500, "Tent"), (50, 488, r"\177 Map"), (60, 476, "Stove")]
    assert Read(tmp_path / "a.pdf", pdf_of(page)).text == "• Tent\n• Map\nStove"


@pytest.mark.parametrize(
    ("rows", "shapes"),
    [
        ("In,2024-01-31,2024-02-29\nPay,5,6\n\nOut,2024-01-31,2024-02-29\nRent,1,2", [(2, 3), (2, 3)]),
        ("Ann,09:00,17:00\nBob,10:00,18:00\n\nCy,09:00,17:00", [(3, 3)]),
        ("Ann,5,6\nBob,1,2\n\nCy,5,6", [(3, 3)]),
    ],
)
def test_tables_that_share_a_sheet_are_told_apart(tmp_path, rows, shapes):
    assert [(len(table), len(table[0])) for table in Read(tmp_path / "a.csv", rows).tables] == shapes


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<span style="text-decoration: line-through">$3</span> $2', "$2"),
        (
            "<ul><li><input type=checkbox checked>Mow<li><input type=checkbox>Rake</ul>",
            "- [x] Mow\n- [ ] Rake",
        ),
        ('<p style="text-line-through:none">Kept', "Kept"),
        (
            '<table><tr><td>A<td>B<td>C<tr><td>Tea<td style="text-decoration:line-through">9<td>3',
            "| Tea |  | 3 |",
        ),
        ("<input type=checkbox id=menu>Menu", "Menu"),
        ("<table><tr><td>A<td>B<tr><td><img alt=spacer><td>Total</table>", "|  | Total |"),
        (
            "$3<sup>50</sup>, <b>$</b>4.<sup>99</sup>, 10<sup>12</sup>, $5<sup>1</sup>",
            "$3.50, $4.99, 10¹², $5¹",
        ),
        ("<ol reversed><li>Silver<li>Gold</ol>", "2. Silver\n1. Gold"),
        ("<table><tr><td>Plan<td>Wifi<tr><td><img alt=Logo>Plus<td><img alt=Yes></table>", "| Plus | Yes |"),
    ],
)
def test_what_a_page_shows_without_words(tmp_path, html, text):
    assert f"\n{Read(tmp_path / 'a.html', html).text}".endswith(f"\n{text}")
