from django.db import connection, migrations

# A single word is looked up among a row's lexemes. A phrase is looked for in its text, where tokens have two spaces
# between them. search/collecting/scoring.py has the same sum for SQLite.
_FUNCTION = """
CREATE FUNCTION collecting_score_range(
    profile bigint, first_id bigint, last_id bigint, bias float8, damping float8,
    patterns text[], pattern_weights float8[], reach integer
) RETURNS void LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    single_words jsonb := (
        SELECT jsonb_object_agg(tokens, weight) FROM collecting_feature
        WHERE profile_id = profile AND weight <> 0 AND tokens <> '' AND strpos(tokens, ' ') = 0
    );
BEGIN
    INSERT INTO collecting_score (profile_id, conversion_id, probability)
    SELECT profile, id, round(
        (1 / (1 + exp(-greatest(-30, least(30, bias + sum(weight) / sqrt(count(*) + damping))))))::numeric, 6
    )
    FROM (
        SELECT rowid AS id, (single_words -> word)::float8 AS weight
        FROM (
            SELECT rowid, unnest(tsvector_to_array(words)) AS word FROM library_index
            WHERE rowid BETWEEN first_id AND last_id
        ) held WHERE single_words ? word
        UNION ALL
        SELECT rowid, weight FROM (
            SELECT weight, ' ' || replace(tokens, ' ', '  ') || ' ' AS phrase,
                replace(tokens, ' ', ' & ')::tsquery AS query
            FROM collecting_feature WHERE profile_id = profile AND weight <> 0 AND strpos(tokens, ' ') > 0 OFFSET 0
        ) phrases JOIN library_index ON rowid BETWEEN first_id AND last_id AND CASE WHEN words @@ query
            THEN strpos(concat_ws('|', title, headings, body, compounds), phrase) > 0 END
        UNION ALL
        SELECT id, weight FROM unnest(patterns, pattern_weights) expression(pattern, weight)
        JOIN library_conversion ON id BETWEEN first_id AND last_id AND left(title || E'\\n' || text, reach) ~ pattern
    ) hits GROUP BY id;
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("collecting", "0001_initial")]

    operations = (
        [migrations.RunSQL([_FUNCTION], "DROP FUNCTION collecting_score_range")]
        if connection.vendor == "postgresql"
        else []
    )
