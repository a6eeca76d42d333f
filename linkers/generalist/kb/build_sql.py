"""The SQL by which the builder sorts and sums its facts on disk, in the order in which it runs."""

# A failed build is thrown away whole, so neither file needs a journal.
PREPARE = """
PRAGMA main.journal_mode = OFF;
PRAGMA main.synchronous = OFF;
PRAGMA main.cache_size = -64000;
PRAGMA scratch.journal_mode = OFF;
PRAGMA scratch.synchronous = OFF;
PRAGMA scratch.cache_size = -128000;
PRAGMA threads = 2;
CREATE TABLE scratch.anchors (mention, title, links, wikidata, gold, linked);
CREATE TABLE scratch.raw_contexts (mention, title, words);
CREATE TABLE scratch.pages (
    title PRIMARY KEY, description, type, wikidata, label, same_as, id, is_disambiguation, is_listed
) WITHOUT ROWID;
CREATE TABLE scratch.properties (id INTEGER PRIMARY KEY, wikidata, is_disambiguation);
CREATE TABLE scratch.raw_redirects (title PRIMARY KEY, target) WITHOUT ROWID;
CREATE TABLE scratch.occurrences (hash INTEGER PRIMARY KEY, count);
CREATE TABLE scratch.hashes (hash);
"""

ADD_SHARD = """
INSERT INTO scratch.anchors SELECT * FROM shard.anchors;
INSERT INTO scratch.raw_contexts SELECT * FROM shard.contexts;
INSERT OR REPLACE INTO scratch.raw_redirects SELECT * FROM shard.redirects;
INSERT INTO scratch.pages SELECT * FROM shard.pages WHERE true ON CONFLICT (title) DO UPDATE SET
    description = coalesce(nullif(excluded.description, ''), description),
    type = coalesce(nullif(excluded.type, ''), type),
    wikidata = coalesce(excluded.wikidata, wikidata),
    same_as = coalesce(nullif(excluded.same_as, ''), same_as),
    id = coalesce(excluded.id, id),
    is_disambiguation = excluded.is_disambiguation OR is_disambiguation,
    is_listed = excluded.is_listed OR is_listed;
INSERT INTO scratch.properties SELECT * FROM shard.properties WHERE true ON CONFLICT (id) DO UPDATE SET
    wikidata = coalesce(excluded.wikidata, wikidata),
    is_disambiguation = excluded.is_disambiguation OR is_disambiguation;
"""

FOLLOW_REDIRECTS = """
UPDATE pages SET
    wikidata = coalesce(pages.wikidata, properties.wikidata),
    is_disambiguation = pages.is_disambiguation OR properties.is_disambiguation
FROM properties WHERE properties.id = pages.id;

-- Anchors that disagree on a Wikidata id give none, since a wrong one would merge two entities.
INSERT INTO pages
SELECT title, '', '', min(wikidata), '', '', NULL, false, true FROM anchors WHERE wikidata IS NOT NULL
GROUP BY title HAVING min(wikidata) = max(wikidata)
ON CONFLICT (title) DO UPDATE SET wikidata = coalesce(wikidata, excluded.wikidata);

-- Gold may know a page by its Wikidata id alone.
INSERT OR IGNORE INTO raw_redirects
SELECT item.title, page.title FROM pages AS item JOIN pages AS page USING (wikidata)
WHERE item.title > '<' AND item.title < '=' AND page.title NOT LIKE '<%';

DELETE FROM raw_redirects WHERE title = target;

-- A title whose redirects run in a circle gets no target, and stays an entity of its own.
CREATE TABLE scratch.targets (title PRIMARY KEY, target) WITHOUT ROWID;
WITH RECURSIVE chains (title, target) AS (
    SELECT title, target FROM raw_redirects
    UNION SELECT chains.title, next.target FROM chains JOIN raw_redirects AS next ON next.title = chains.target
)
INSERT INTO targets SELECT title, target FROM chains WHERE target NOT IN (SELECT title FROM raw_redirects);
DELETE FROM pages WHERE title IN (SELECT title FROM targets);

CREATE TABLE scratch.pairs AS
SELECT coalesce(target, title) AS title, mention, links, gold, linked FROM (
    SELECT title, mention, sum(links) AS links, sum(gold) AS gold, sum(linked) AS linked FROM anchors GROUP BY 1, 2
) LEFT JOIN targets USING (title);
DELETE FROM anchors;
"""

# In a whole Wikipedia, a link without a page is a red link. In a sample, its page is usually just outside the sample.
SHARE_OF_LINKS_TO_PAGES = """
SELECT total(linked * (title IN (SELECT title FROM pages))) / max(1, total(linked)) FROM pairs WHERE gold = 0
"""
DROP_RED_LINKS = """
UPDATE pairs SET title = '' WHERE gold = 0 AND linked = links AND title NOT IN (SELECT title FROM pages);
DELETE FROM targets WHERE target NOT IN (SELECT title FROM pages);
"""

SUM_ENTITIES = """
WITH titles (title, links, is_listed) AS (
    SELECT title, links + gold, links > 0 OR gold = 0 FROM pairs WHERE title != ''
    UNION ALL SELECT title, 0, is_listed FROM pages
    UNION ALL SELECT target, 0, false FROM targets
), sums (title, links, is_listed) AS (SELECT title, sum(links), max(is_listed) FROM titles GROUP BY title)
INSERT INTO entities (title, label, folded, description, type, wikidata, same_as, links, is_listed)
SELECT title, coalesce(label, ''), fold(coalesce(nullif(label, ''), title)), coalesce(description, ''),
    coalesce(type, ''), wikidata, coalesce(same_as, ''), links, sums.is_listed
FROM sums LEFT JOIN pages USING (title)
WHERE is_disambiguation IS NOT true
AND title NOT LIKE '% (disambiguation)' AND title NOT LIKE '% (doorverwijspagina)';  -- also if no dump has the page

CREATE INDEX entities_by_folded ON entities (folded, links);
CREATE INDEX entities_by_wikidata ON entities (wikidata) WHERE wikidata IS NOT NULL;
INSERT INTO redirects SELECT targets.title, id FROM targets JOIN entities ON entities.title = target;
"""

SUM_SENSES = """
CREATE TABLE scratch.raw_senses AS
SELECT mention, title, entities.id AS entity, sum(pairs.links) AS links, sum(gold) AS gold, sum(linked) AS linked
FROM pairs LEFT JOIN entities USING (title) WHERE pairs.links + gold > 0 GROUP BY 1, 2;
DROP TABLE pairs;

CREATE TABLE scratch.names (id INTEGER PRIMARY KEY, mention UNIQUE, hash, nil, linked, senses);
INSERT INTO names (mention, hash, nil, linked, senses)
SELECT mention, name_hash(mention), sum(gold * (entity IS NULL)), sum(linked), sum(entity IS NOT NULL AND links > 0)
FROM raw_senses GROUP BY mention HAVING count(entity) OR sum(gold);

INSERT INTO senses
SELECT id, entity, links, gold FROM raw_senses CROSS JOIN names USING (mention) WHERE entity IS NOT NULL;

-- Contexts are kept only for the mentions that have several senses.
CREATE TABLE scratch.ambiguous (mention, title, id, entity, links, PRIMARY KEY (mention, title)) WITHOUT ROWID;
INSERT INTO ambiguous SELECT mention, title, id, entity, links FROM raw_senses CROSS JOIN names USING (mention)
WHERE senses > 1 AND entity IS NOT NULL AND links > 0;
DROP TABLE raw_senses;
"""

SUM_CONTEXTS_AND_MENTIONS = """
INSERT INTO contexts
SELECT id, entity, count_words(group_concat(words, ' ')) FROM raw_contexts AS raw CROSS JOIN ambiguous
ON ambiguous.mention = raw.mention
AND ambiguous.title = coalesce((SELECT target FROM targets WHERE targets.title = raw.title), raw.title)
GROUP BY 1, 2;

INSERT INTO mentions
SELECT name_key(mention), mention, id, nil, linked, coalesce(count, 0) FROM names LEFT JOIN occurrences USING (hash)
ORDER BY 1, 2;

INSERT INTO settings SELECT 'has_anchors', EXISTS (SELECT 1 FROM senses WHERE links > 0);
INSERT INTO settings SELECT 'has_pages', EXISTS (SELECT 1 FROM entities WHERE is_listed);
"""

SORT_FINGERPRINTS = "INSERT OR IGNORE INTO fingerprints SELECT hash FROM hashes ORDER BY hash;"

SUMMARY = """
SELECT (SELECT count(*) FROM entities), (SELECT count(*) FROM mentions), (SELECT count(DISTINCT mention) FROM contexts)
"""
