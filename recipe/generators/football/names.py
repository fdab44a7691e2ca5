"""Names for invented games. Players are random pairs, so no name predicts a role or a team."""

_TEAMS = """
Cardinals/Arizona, Falcons/Atlanta, Ravens/Baltimore, Bills/Buffalo, Panthers/Carolina, Bears/Chicago,
Bengals/Cincinnati, Browns/Cleveland, Cowboys/Dallas, Broncos/Denver, Lions/Detroit, Packers/Green Bay,
Texans/Houston, Colts/Indianapolis, Jaguars/Jacksonville, Chiefs/Kansas City, Dolphins/Miami,
Vikings/Minnesota, Patriots/New England, Saints/New Orleans, Giants/New York, Jets/New York,
Raiders/Oakland, Eagles/Philadelphia, Steelers/Pittsburgh, Chargers/San Diego, 49ers/San Francisco,
Seahawks/Seattle, Rams/St. Louis, Buccaneers/Tampa Bay, Titans/Tennessee, Commanders/Washington,
Pioneers/Portland, Stallions/Birmingham, Mustangs/Omaha, Wolves/Boise, Hornets/Sacramento,
Miners/El Paso, Admirals/Norfolk, Bulldogs/Fresno, Owls/Tulsa, Knights/Orlando
"""
TEAMS = tuple(tuple(team.strip().split("/")) for team in _TEAMS.split(","))

_FIRST_NAMES = """
Aaron Adam Adrian Ahmad Alex Alvin Amari Andre Andy Anquan Anthony Antonio Ben Bernard Billy Blair Blake
Bobby Brad Brandon Braylon Brett Brian Bryce Byron C.J. Caleb Calvin Cam Carlos Carson Cedric Chad Charles
Chester Chris Clinton Cody Colin Connor Corey Curtis D.J. Damon Dan Dante Darius Darren David DeAndre
DeMarco Deion Dennis Derek Derrick DeSean Devin Dexter Domenik Donald Donnie Doug Drew Dustin Dwayne Earl
Eddie Eli Emmanuel Eric Ernest Evan Felix Frank Fred Garrett Gary Graham Greg Hakeem Heath Hunter Ian Isaac
Isaiah J.P. Jabari Jacob Jake Jamal Jared Jason Javon Jay Jeff Jeremy Jermaine Jerome Jimmy Joe Joey John
Jonathan Jordan Josh Julius Justin Kai Keenan Keith Kellen Kenny Kerry Kevin Kirk Kris Kurt Kyle LaMont
Lance Larry Lawrence Lee Leon Le'Ron Lorenzo Luke Malcolm Marc Marcus Mario Mark Marques Marvin Mason Matt
Maurice Michael Mike Miles Nate Neil Nick Omar Owen Patrick Paul Phil Pierre Quincy Randy Rashad Ray Reggie
Rex Ricky Rob Robbie Rod Ronnie Roy Russell Ryan Sam Santana Scott Sean Sebastian Shaun Shayne Sidney
Stephen Steve T.J. Tarvaris Ted Terrell Tim Todd Tom Tony Travis Trent Troy Tyler Tyrone Vernon Victor
Vince Warrick Wes Willie Xavier Zach
"""
FIRST_NAMES = tuple(_FIRST_NAMES.split())

_SURNAMES = """
Abbott Adams Addison Akers Alexander Allen Anderson Armstrong Atkins Avery Bailey Baker Baldwin Banks Barber
Barnes Barth Battle Bell Bennett Benson Berrian Bishop Blackmon Blount Boldin Booker Bowman Boyd Bradley
Bradshaw Branch Brooks Brown Bryant Buckley Burleson Burns Bush Butler Caldwell Campbell Carney Carpenter
Carr Carter Chambers Clark Clayton Cobb Coleman Collins Cook Cooper Cotchery Crabtree Crosby Cruz Cundiff
Cunningham Dalton Daniels Davenport Davis Dawson Decker Delgado Dickson Dixon Dorsey Driver Dunn Edwards
Elam Ellis Evans Faulkner Feely Ferguson Fields Finley Fitzgerald Fitzpatrick Fleming Fletcher Floyd Folk
Ford Foster Fowler Franklin Freeman Gaffney Gaines Galloway Garcia Gardner Garrard Gates Gibson Gilmore
Gonzalez Goodwin Gordon Gould Grant Gray Green Griffin Grossman Hall Hamilton Hampton Hanson Hardy Harper
Harris Harrison Hartley Hawkins Hayes Henderson Henry Hester Hicks Hightower Hill Holloway Holmes Holt
Hopkins Howard Hudson Hughes Ingram Irving Jackson Jacobs James Jefferson Jenkins Jennings Johnson Jones
Jones-Reid Kaminski Kasay Keller Kelly Kennedy King Kowalski Lambert Lattimore Lewis Lindell Lloyd Lockett
Longwell Lynch Mack Maddox Manning Marshall Martin Martinez Matthews Maxwell McAllister McCoy McDonald
McFadden McGee McKinney McNair Meyer Miller Mitchell Montgomery Moore Morales Morgan Morris Moss Murphy
Murray Nakamura Nelson Newton Nichols Norwood Novak Nugent Nwosu O'Brien O'Neal Okafor Oliver Olsen Ortega
Osborne Owens Palmer Parker Patterson Payne Pennington Perkins Perry Peterson Phillips Pittman Porter Powell
Prater Price Pryor Quinn Ramirez Ramsey Randle Reed Reynolds Rhodes Rice Richardson Rivers Roberts Robinson
Rodgers Romano Ross Rutkowski Sanchez Sanders Santos Schaefer Schwartz Shepard Simmons Sims-Turner Slater
Smith Snyder Spencer Stafford Stallworth Stanton Stevens Stewart Stokes Stover Sullivan Sutton Tate Taylor
Thomas Thompson Tolbert Townsend Tucker Tuiasosopo Turner Underwood Vandenberg Vaughn Vickers Wade Walker
Wallace Walsh Ward Warner Watkins Watson Weaver Webb Wells Westbrook Wheeler White Whitfield Wilkins
Williams Wilson Winslow Witten Woods Wright Yates Young Zimmerman Zielinski
"""
SURNAMES = tuple(_SURNAMES.split())
