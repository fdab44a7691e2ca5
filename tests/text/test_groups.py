import pytest

from modeling_ernie.data.notation import parse_question
from modeling_ernie.text_passage import Text

COSTS = "Item\tCost\nPaper\t45\nToner\t120\nLamp\t75\n"


@pytest.mark.parametrize(
    ("text", "operand", "total"),
    [
        ("Name\tQ1\tQ2\tTotal\nAnn\t10\t20\t30\nBob\t5\t6\t11", "[row: Ann]", "30"),
        ("Name\tTotal\tAverage\nAnn\t10\t20\nBob\t5\t6", "[row: Ann]", "30"),
        ("- Week 1: $20\n- Week 2: $35\n- Week 3: $15", "[list: 20]", "70"),
        ("- 2021: 20\n- 2022: 35\n- 2023: 15", "[list: 35]", "70"),
        ("- 2 coffees, $7\n- 3 bagels, $9", "[list: 2]", "5"),
        ("- Milk $2.50\n- Bread $3.00\n- Total: $5.50", "[list: Milk]", "5.5"),
        ("Item\tCost\nRent\t800\nFood\t300\n\nFuel\t100", "[Cost]", "1200"),
        ("Item,Cost\nRent,800\nFood,300\n\nFuel,100\n\nThanks, Ann", "[Cost]", "1200"),
        ("Item,Cost\nRent,800\nFood,300\n\nName,Age\nAnn,30\nBob,40", "[Cost]", "1100"),
        (COSTS + "\nName\tAge\nAnn\t30\nBob\t40", "[Cost]", "240"),
        (COSTS + "Amount due\t240", "[Cost]", "240"),
        (COSTS + "All items\t240", "[Cost]", "240"),
        (COSTS + "All items\t195", "[Cost]", "435"),
        (COSTS + "All others\t240", "[Cost]", "480"),
        ("School,Pupils\nOak,100\nElm,200\nAll Saints,300", "[Pupils]", "600"),
        ("Item,Cost\nRod,10\nReel,20\nNet,30", "[Cost]", "60"),
        ("Line,Pay\nBasic,900\nBonus,100\nGross pay,1000\nTax,200\nNet pay,800", "[Pay]", "1200"),
        ("Item,Jan,Feb,Mar,Q1\nTea,10,20,30,60\nJam,1,2,3,6", "[row: Tea]", "60"),
        ("Item,Q1,Q2,Q3,Q4,FY\nTea,10,20,30,40,100\nJam,1,1,1,1,4", "[row: Tea]", "100"),
        ("Year,Cost\nFY21,10\nFY22,20\nFY23,30", "[Cost]", "60"),
        (COSTS + "Balance\t100", "[Cost]", "340"),
        (COSTS + "TOTAL\t240\nCash\t250\nChange\t10", "[Cost]", "240"),
        (COSTS + "Card\t4", "[Cost]", "244"),
        (COSTS + "Mean\t80\nMin\t45\nMax\t120", "[Cost]", "240"),
        (COSTS + "Max\t120", "[Cost]", "360"),
        (COSTS + "Average\t10", "[Cost]", "250"),
        ("Paid by\tSum\nTotal\t100\nCash\t40\nCard\t60", "[Sum]", "100"),
        (COSTS + "Subtotal\t240\nCash\t5\nTotal\t245", "[Cost]", "245"),
        (COSTS + "Total\t240\n\nIncome\t3000\nLeft\t2760", "[Cost]", "240"),
        ("- Hotel 300\n- Flights $450 for 2\n- Food 100", "[list: 300]", "850"),
    ],
)
def test_a_group_holds_its_entries_and_nothing_else(text, operand, total):
    assert parse_question(f"In all? | total | {operand}", Text(text)).answers[0].spans == (total,)
