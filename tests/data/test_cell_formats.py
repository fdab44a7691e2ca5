from datetime import datetime, time, timedelta

import pytest

from modeling_ernie.data.cell_formats import shown_value

AFTERNOON = datetime(2020, 5, 3, 14, 30, 15)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.125, "0.0%;[Red]-0.0%", "12.5%"),
        (-0.125, "0.0%;[Red]\\(0.0%\\)", "-12.5%"),
        (0.25, "0%_)", "25%"),
        (1, "0.00%", "100%"),
        (1 / 3, "0%", "33%"),
        (0, '0%;-0%;"-"', "0%"),
        (12.5, '0.0"%"', 12.5),
        (12.5, "0.0\\%", 12.5),
        (1 / 3, "0.00", 0.33),
        (2.5, "#,##0", 3),
        (-1234.567, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', -1234.57),
        (1234.567, "[$€-407]#,##0.00", 1234.57),
        (1234567, '0.0,,"M"', 1200000),
        (1234, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', 1200),
        (0.123456, "General", 0.123456),
        (0.123456, "0.00E+00", 0.123456),
        (1.5, "# ?/?", 1.5),
        (7, "0000", "0007"),
        (21340001, "00000\\-0000", "02134-0001"),
        (True, "0", True),
        (AFTERNOON, "yyyy", "2020"),
        (AFTERNOON, "mmmm", "May"),
        (AFTERNOON, "dddd", "Sunday"),
        (AFTERNOON, "[Red][$-409]mmm\\-yy;@", "May 2020"),
        (AFTERNOON, 'mmmm "de" yyyy', "May 2020"),
        (AFTERNOON, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2020-05-03"),
        (AFTERNOON, "m/d/yy h:mm", "2020-05-03 14:30"),
        (AFTERNOON, "h:mm AM/PM", "14:30"),
        (datetime(2020, 5, 3), "yyyy-mm-dd h:mm:ss", "2020-05-03"),
        (time(14, 30, 15), "h:mm:ss", "14:30:15"),
        (timedelta(hours=36, minutes=5), "[h]:mm", "36:05"),
        ("a_x000D_\nb_x0009_c", "@", "a\nb\tc"),
    ],
)
def test_a_cell_means_what_it_shows(value, number_format, shown):
    assert shown_value(value, number_format) == shown
