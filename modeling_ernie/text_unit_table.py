"""The table of units and currencies, with their sizes and spellings."""

# Under "dimension base", each row is "name size | further words | symbols". The usual symbol is first.
UNIT_TABLE = """
time day
nanosecond 1/86400000000000 | | ns
microsecond 1/86400000000 | | µs, μs
millisecond 1/86400000 | | ms, msec, msecs
second 1/86400 | | s, sec, secs
minute 1/1440 | | min, mins
hour 1/24 | | h, hr, hrs
day 1 | calendar day, night | d
business_day 1 | working day, work day, workday, trading day, banking day |
time week
week 1 | calendar week, business week, working week | wk, wks
fortnight 2 | |
time month
month 1 | calendar month | mo, mos, mth, mths
time quarter
quarter 1 | calendar quarter, fiscal quarter | qtr, qtrs
time year
year 1 | calendar year, fiscal year, annum | yr, yrs, y
decade 10 | |
century 100 | |
length metre
nanometre 1e-9 | | nm
micrometre 1e-6 | micron | µm, μm
millimetre 1e-3 | | mm
centimetre 1e-2 | | cm
metre 1 | | m
kilometre 1000 | | km, kms
inch 0.0254 | | in
foot 0.3048 | | ft
yard 0.9144 | | yd, yds
mile 1609.344 | statute mile | mi
nautical_mile 1852 | | nmi
area square_metre
square_centimetre 1e-4 | | cm², cm2, sq cm
square_metre 1 | | m², m2, sq m, sqm
hectare 1e4 | | ha
square_kilometre 1e6 | | km², km2, sq km
square_inch 0.00064516 | | sq in, in²
square_foot 0.09290304 | | sq ft, sqft, ft², ft2
square_yard 0.83612736 | | sq yd
acre 4046.8564224 | |
square_mile 2589988.110336 | | sq mi, mi², mi2, sq miles
mass gram
microgram 1e-6 | | µg, μg, mcg, ug
milligram 1e-3 | | mg
gram 1 | gramme | g, gm, gms, gr
kilogram 1000 | kilo, kilogramme | kg, kgs
tonne 1e6 | metric ton, metric tonne | t
ounce 28.349523125 | | oz, ozs
pound 453.59237 | | lb, lbs
stone 6350.29318 | |
ton 907184.74 | short ton |
long_ton 1016046.9088 | |
volume millilitre
microlitre 1e-3 | | µL, μL, uL
millilitre 1 | cubic centimetre | ml, cc, cm³, cm3
centilitre 10 | | cl
decilitre 100 | | dl
litre 1000 | | L, ltr
cubic_metre 1e6 | | m³, m3, cu m
cubic_inch 16.387064 | | cu in
cubic_foot 28316.846592 | | cu ft, ft³, ft3
teaspoon 4.92892159375 | teaspoonful | tsp, tsps
tablespoon 14.78676478125 | tablespoonful | tbsp, tbsps, tbs, tbl
fluid_ounce 29.5735295625 | | fl oz
cup 236.5882365 | cupful |
pint 473.176473 | |
quart 946.352946 | | qt, qts
gallon 3785.411784 | | gal, gals
data byte
bit 1/8 | |
kilobit 125 | | kbit
megabit 125e3 | | Mbit
gigabit 125e6 | | Gbit
byte 1 | |
kilobyte 1e3 | | kB
megabyte 1e6 | | MB
gigabyte 1e9 | | GB
terabyte 1e12 | | TB
petabyte 1e15 | | PB
kibibyte 1024 | | KiB
mebibyte 1048576 | | MiB
gibibyte 1073741824 | | GiB, Gi
tebibyte 1099511627776 | | TiB
frequency hertz
hertz 1 | | Hz
kilohertz 1e3 | | kHz
megahertz 1e6 | | MHz
gigahertz 1e9 | | GHz
power watt
milliwatt 1e-3 | |
watt 1 | | W
kilowatt 1e3 | | kW
megawatt 1e6 | | MW
gigawatt 1e9 | | GW
horsepower 745.69987158227022 | | hp, bhp
energy joule
joule 1 | |
kilojoule 1e3 | | kJ
megajoule 1e6 | | MJ
kilocalorie 4184 | calorie | kcal, cal
watt_hour 3600 | | Wh
kilowatt_hour 36e5 | | kWh
megawatt_hour 36e8 | | MWh
gigawatt_hour 36e11 | | GWh
temperature celsius
celsius 1 | centigrade | °C, ºC, ° C, ℃, deg C, degrees C, degree Celsius, degrees Celsius, degrees centigrade
fahrenheit 5/9 | | °F, ºF, ° F, ℉, deg F, degrees F, degree Fahrenheit, degrees Fahrenheit
celsius_degree 1 | |
fahrenheit_degree 5/9 | |
pressure pascal
pascal 1 | |
hectopascal 100 | millibar | hPa, mbar
kilopascal 1e3 | | kPa
megapascal 1e6 | | MPa
bar 1e5 | |
psi 44482216152605/6451600000 | |
millimetre_of_mercury 133.322387415 | | mmHg, mm Hg
charge ampere_hour
milliampere_hour 1e-3 | | mAh
ampere_hour 1 | amp hour | Ah
percent percent
percent 1 | per cent, percentage point | %, pct, pp
basis_point 1/100 | | bp, bps
money dollar
dollar 1 | |
money cent
cent 1/100 | euro cent | ¢
money GBP
penny 1/100 | pence | p
"""
# Each row is "code | words | signs". A code must be in capitals, since "try" and "php" are words.
CURRENCY_TABLE = """
USD | US dollar, U.S. dollar, United States dollar, American dollar | $, US$, U.S.$, $US
CAD | Canadian dollar | C$, CA$, Cdn$
AUD | Australian dollar | A$, AU$
NZD | New Zealand dollar | NZ$
SGD | Singapore dollar | S$
HKD | Hong Kong dollar | HK$
TWD | Taiwan dollar | NT$
EUR | euro | €
GBP | pound sterling, pounds sterling, sterling, British pound, quid | £
JPY | yen, Japanese yen | ¥
CNY | yuan, renminbi | RMB
INR | rupee, Indian rupee | ₹, Rs
MYR | ringgit | RM
IDR | rupiah | Rp
KRW | Korean won | ₩
RUB | rouble, ruble | ₽
THB | baht | ฿
BRL | reais | R$
CHF | Swiss franc |
MXN | Mexican peso | MX$
PHP | Philippine peso | ₱
ZAR | rand |
SEK | Swedish krona, kronor |
NOK | Norwegian krone, Norwegian kroner |
DKK | Danish krone, Danish kroner |
PLN | zloty | zł
ILS | shekel | ₪
NGN | naira | ₦
TRY | Turkish lira | ₺
AED | UAE dirham |
"""
