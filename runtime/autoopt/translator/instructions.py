"""What a model of the user's own is told, since it has never seen the dialect."""

_DIALECT = """\
Answer in this Pyomo dialect alone, one statement a line, without spaces around operators.
The first line is minimize(...) or maximize(...). Then come constraints with <=, >= or ==, and
domains such as `x,y>=0` or `x in Integers` (also Binary, Reals, NonNegativeIntegers).
Use * and **, sum(c[i]*x[i] for i in I), RangeSet(1,n), c.T*x, abs, sqrt, exp and log."""

LATEX_TURNS = (
    f"Translate each optimization problem. {_DIALECT}\n"
    "Copy every number and symbol in its order. Add nothing and simplify nothing.\n\n"
    "max z=3x_1-\\frac{1}{2}x_2^2\ns.t. x_1+4x_2 at most 12 (wood)\nx_1, x_2>=0 and integer",
    "maximize(3*x_1-1/2*x_2**2)\nx_1+4*x_2<=12\nx_1,x_2>=0\nx_1,x_2 in Integers",
    "min \\sum_{j=1}^n c_j y_j\nsubject to \\sum_{j=1}^n a_{ij} y_j>=b_i for all i in I\n"
    "y_j in {0, 1}, j=1, ..., n",
    "minimize(sum(c[j]*y[j] for j in RangeSet(1,n)))\n"
    "sum(a[i,j]*y[j] for j in RangeSet(1,n))>=b[i] for i in I\n"
    "y[j] in {0,1} for j in RangeSet(1,n)",
)

WORD_TURNS = (
    f"Model each word problem. {_DIALECT}\n"
    "Name each variable by one word. Use only the numbers in the text, and do no arithmetic.\n\n"
    "A workshop makes stools and benches. A stool takes 2 hours and earns $15; a bench takes 5 "
    "hours and earns $42. There are 90 hours. At least 30% of the pieces must be stools. How many "
    "of each give the most profit?",
    "maximize(15*stools+42*benches)\n2*stools+5*benches<=90\nstools>=0.3*(stools+benches)\n"
    "stools,benches in NonNegativeIntegers",
    "A feed mixes oats at $4 a kilo with barley at $3 a kilo. Oats give 7 units of protein a kilo "
    "and barley 5, and 64 units are needed. There can be at most twice as much barley as oats. "
    "Find the cheapest mix.",
    "minimize(4*oats+3*barley)\n7*oats+5*barley>=64\nbarley<=2*oats\noats,barley>=0",
)
