"""Everything that a query may be made of. What is not listed here is refused."""


def _names(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


RELATIONS = ("orders", "products", "customers", "offers", "stock_levels", "suppliers", "purchase_orders", "forecasts")

QUERIES = _names("SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE")
TABLES = _names("BASE_TABLE JOIN SUBQUERY TABLE_FUNCTION EXPRESSION_LIST PIVOT EMPTY")
CLAUSES = _names("ORDER_MODIFIER LIMIT_MODIFIER DISTINCT_MODIFIER ORDER_DEFAULT ASCENDING DESCENDING")
JOINS = _names("REGULAR NATURAL CROSS ASOF")
EXPRESSIONS = _names("""
    BETWEEN CASE CAST COLLATE COLUMN_REF COMPARISON CONJUNCTION CONSTANT FUNCTION LAMBDA OPERATOR
    POSITIONAL_REFERENCE STAR SUBQUERY TYPE WINDOW
""")
TYPES = _names("""
    bigint bool boolean bpchar char date datetime dec decimal double float float4 float8 hugeint int int2 int4 int8
    integer interval list long numeric real short signed smallint string text time timestamp timestamptz tinyint
    ubigint uhugeint uinteger usmallint utinyint varchar
""") | {"timestamp with time zone"}

TABLE_FUNCTIONS = _names("generate_series range unnest")

OPERATORS = _names("+ - * / // % ** ^ || ~~ !~~ ~~* !~~* ~~~ ^@ @ & | && @> <@")
MATHS = _names("""
    abs acos add asin atan atan2 cbrt ceil ceiling cos degrees divide even exp fdiv floor fmod gcd greatest isfinite
    isinf isnan lcm least ln log log10 log2 mod multiply pi pow power radians round round_even roundbankers sign sin
    sqrt subtract tan trunc
""")
DATES = _names("""
    age ago century current_date current_localtimestamp date_add date_diff date_part date_sub date_trunc datediff
    datepart datesub datetrunc day dayname dayofmonth dayofweek dayofyear days_in_month decade epoch epoch_ms
    get_current_timestamp hour isodow isoyear julian last_day make_date make_time make_timestamp minute month
    monthname now quarter second strftime strptime time_bucket timezone to_centuries to_days to_decades to_hours
    to_microseconds to_milliseconds to_minutes to_months to_quarters to_seconds to_timestamp to_weeks to_years today
    try_strptime week weekday weekofyear year yearweek
""")
TEXTS = _names("""
    ascii bar char_length character_length chr concat concat_ws contains ends_with format ilike_escape instr
    jaro_similarity jaro_winkler_similarity lcase left len length levenshtein like_escape lower lpad ltrim
    nfc_normalize not_ilike_escape not_like_escape position prefix printf regexp_extract regexp_extract_all
    regexp_full_match regexp_matches regexp_replace regexp_split_to_array repeat replace reverse right rpad rtrim
    split split_part starts_with str_split string_split string_split_regex string_to_array strip_accents strlen
    strpos substr substring suffix translate trim ucase upper
""")
TESTS_OF_TEXT = _names("""
    ~~ !~~ ~~* !~~* ~~~ ^@ contains ends_with ilike_escape like_escape list_contains not_ilike_escape not_like_escape
    prefix regexp_full_match regexp_matches starts_with suffix
""")
COLLECTIONS = _names("""
    array_contains array_extract array_has array_length array_position array_slice array_sort array_to_string
    cardinality element_at flatten generate_series list_apply list_avg list_concat list_contains list_count
    list_distinct list_element list_extract list_filter list_first list_has list_has_all list_has_any list_intersect
    list_last list_max list_median list_min list_position list_reverse list_reverse_sort list_slice list_sort
    list_sum list_transform list_unique list_value map_contains map_entries map_extract map_extract_value map_keys
    map_values range row struct_extract struct_pack unnest
""")
SCALARS = OPERATORS | MATHS | DATES | TEXTS | COLLECTIONS | _names("if nullif typeof")

# Aggregates, grouped by how much their result can reveal of a single row. `guard.aggregates` has a rule for each.
COUNTS = _names("approx_count_distinct count count_if count_star countif regr_count")
BOOLEANS = _names("bool_and bool_or")
SUMS = _names("fsum kahan_sum sum sumkahan")
STATISTICS = _names("""
    avg corr covar_pop covar_samp entropy favg geomean geometric_mean kurtosis kurtosis_pop mad mean product
    regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy sem skewness stddev stddev_pop
    stddev_samp var_pop var_samp variance wavg weighted_avg
""")
QUANTILES = _names("approx_quantile median quantile quantile_cont quantile_disc")
EXTREMES = _names("max min")
# These return the value of one of their rows.
PICKS = _names("any_value arbitrary arg_max arg_min argmax argmin first last max_by min_by mode")
# These return the values of all their rows.
LISTINGS = _names("array_agg group_concat histogram list listagg string_agg")
AGGREGATES = COUNTS | BOOLEANS | SUMS | STATISTICS | QUANTILES | EXTREMES | PICKS | LISTINGS

RANKS = _names("cume_dist dense_rank ntile percent_rank rank rank_dense row_number")
# Window functions that return the value of another row.
OFFSETS = _names("first_value lag last_value lead nth_value")

FUNCTIONS = SCALARS | AGGREGATES | RANKS | OFFSETS

# The most items in a series that is built as one list.
LONGEST_SERIES = 10_000
