-- A dump of what users stored with 0.1.0. `answers` holds the rows that each view gave then.
CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;
CREATE TABLE public.answers (
    view text,
    rows text[]
);
CREATE TABLE public.assoc_rules (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.assoc_rules REPLICA IDENTITY FULL;
CREATE TABLE public.assoc_rules_summary (
    method text NOT NULL,
    format_version integer,
    mined_at timestamp with time zone,
    arguments jsonb,
    item_type text,
    item_collation text,
    total_baskets bigint,
    total_rules integer,
    input_fingerprint text,
    rules_fingerprint text
);
ALTER TABLE ONLY public.assoc_rules_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.assoc_rules_summary IS 'The call of assoc_rules. Its rules can be applied without it.';
CREATE TABLE public.by_kind (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.by_kind REPLICA IDENTITY FULL;
CREATE TABLE public.by_kind_summary (
    method text NOT NULL,
    format_version integer,
    mined_at timestamp with time zone,
    arguments jsonb,
    item_type text,
    item_collation text,
    total_baskets bigint,
    total_rules integer,
    input_fingerprint text,
    rules_fingerprint text
);
ALTER TABLE ONLY public.by_kind_summary REPLICA IDENTITY FULL;
CREATE TABLE public.by_store (
    store text,
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.by_store REPLICA IDENTITY FULL;
CREATE TABLE public.by_store_summary (
    method text NOT NULL,
    format_version integer,
    mined_at timestamp with time zone,
    arguments jsonb,
    item_type text,
    item_collation text,
    total_baskets bigint,
    total_rules integer,
    input_fingerprint text,
    rules_fingerprint text
);
ALTER TABLE ONLY public.by_store_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.by_store_summary IS 'The call of assoc_rules. Its rules can be applied without it.';
CREATE TABLE public.cased (
    tid integer,
    item public.citext
);
CREATE VIEW public.cells AS
 SELECT assoc_iceberg.cell,
    assoc_iceberg.total
   FROM public.assoc_iceberg('sales'::text, '{store,item}'::text[], (2)::numeric) assoc_iceberg(cell, total);
CREATE TABLE public.customers (
    id integer,
    age integer
);
CREATE VIEW public.evaluated AS
 SELECT assoc_evaluate.ruleid,
    assoc_evaluate.count,
    assoc_evaluate.support,
    assoc_evaluate.confidence,
    assoc_evaluate.lift,
    assoc_evaluate.p_value,
    assoc_evaluate.p_adjusted
   FROM public.assoc_evaluate('tid'::text, 'item'::text, 'sales'::text, 'by_store'::text) assoc_evaluate(ruleid, count, support, confidence, lift, p_value, p_adjusted);
CREATE VIEW public.explained AS
 SELECT assoc_explain.ruleid,
    assoc_explain.count,
    assoc_explain.pre_count,
    assoc_explain.post_count,
    assoc_explain.baskets,
    assoc_explain.support,
    assoc_explain.confidence,
    assoc_explain.lift,
    assoc_explain.conviction,
    assoc_explain.reason
   FROM public.assoc_explain('{beer}'::text[], '{chips}'::text[], 'by_kind'::text) assoc_explain(ruleid, count, pre_count, post_count, baskets, support, confidence, lift, conviction, reason);
CREATE VIEW public.kind_rules AS
 SELECT by_kind.ruleid,
    by_kind.pre,
    by_kind.post,
    by_kind.count,
    by_kind.support,
    by_kind.confidence,
    by_kind.lift,
    by_kind.conviction
   FROM public.by_kind;
CREATE TABLE public.kinds (
    item text,
    parent text
);
CREATE TABLE public.lists (
    items text[]
);
CREATE VIEW public.measured AS
 SELECT assoc_rules.ruleid,
    m.baskets,
    m.pre_count,
    m.post_count,
    m.leverage,
    m.jaccard,
    m.cosine,
    m.kulczynski,
    m.imbalance,
    m.odds_ratio,
    m.zhang,
    m.chi_squared,
    public.assoc_p_value((assoc_rules.count)::bigint, assoc_rules.support, assoc_rules.confidence, assoc_rules.lift) AS assoc_p_value
   FROM public.assoc_rules,
    LATERAL public.assoc_measures((assoc_rules.count)::bigint, assoc_rules.support, assoc_rules.confidence, assoc_rules.lift) m(baskets, pre_count, post_count, leverage, jaccard, cosine, kulczynski, imbalance, odds_ratio, zhang, chi_squared);
CREATE VIEW public.mined AS
 SELECT assoc_mine.ruleid,
    assoc_mine.pre,
    assoc_mine.post,
    assoc_mine.count,
    assoc_mine.support,
    assoc_mine.confidence,
    assoc_mine.lift,
    assoc_mine.conviction
   FROM public.assoc_mine((0.25)::double precision, (0.5)::double precision, 'tid'::text, 'item'::text, 'sales'::text, taxonomy => 'kinds'::text) assoc_mine(ruleid, pre, post, count, support, confidence, lift, conviction);
CREATE TABLE public.of_cased (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.of_cased REPLICA IDENTITY FULL;
CREATE TABLE public.of_cased_summary (
    method text NOT NULL,
    format_version integer,
    mined_at timestamp with time zone,
    arguments jsonb,
    item_type text,
    item_collation text,
    total_baskets bigint,
    total_rules integer,
    input_fingerprint text,
    rules_fingerprint text
);
ALTER TABLE ONLY public.of_cased_summary REPLICA IDENTITY FULL;
CREATE TABLE public.of_lists (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.of_lists REPLICA IDENTITY FULL;
CREATE TABLE public.of_lists_summary (
    method text NOT NULL,
    format_version integer,
    mined_at timestamp with time zone,
    arguments jsonb,
    item_type text,
    item_collation text,
    total_baskets bigint,
    total_rules integer,
    input_fingerprint text,
    rules_fingerprint text
);
ALTER TABLE ONLY public.of_lists_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.of_lists_summary IS 'The call of assoc_rules. Its rules can be applied without it.';
CREATE TABLE public.of_visits (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.of_visits REPLICA IDENTITY FULL;
CREATE TABLE public.of_visits_summary (
    method text NOT NULL,
    format_version integer,
    mined_at timestamp with time zone,
    arguments jsonb,
    item_type text,
    item_collation text,
    total_baskets bigint,
    total_rules integer,
    input_fingerprint text,
    rules_fingerprint text
);
ALTER TABLE ONLY public.of_visits_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.of_visits_summary IS 'The call of assoc_rules. Its rules can be applied without it.';
CREATE VIEW public.offered AS
 SELECT assoc_recommend.item,
    assoc_recommend.confidence,
    assoc_recommend.lift,
    assoc_recommend.pre,
    assoc_recommend.ruleid
   FROM public.assoc_recommend('{stout}'::text[]) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_any_case AS
 SELECT assoc_recommend.item,
    assoc_recommend.confidence,
    assoc_recommend.lift,
    assoc_recommend.pre,
    assoc_recommend.ruleid
   FROM public.assoc_recommend('{TEA}'::text[], 'of_cased'::text) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_by_kind AS
 SELECT assoc_recommend.item,
    assoc_recommend.confidence,
    assoc_recommend.lift,
    assoc_recommend.pre,
    assoc_recommend.ruleid
   FROM public.assoc_recommend('{ale}'::text[], 'kind_rules'::text) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_to_all AS
 SELECT assoc_recommend_all.tid,
    assoc_recommend_all.item,
    assoc_recommend_all.confidence,
    assoc_recommend_all.lift,
    assoc_recommend_all.pre,
    assoc_recommend_all.ruleid
   FROM public.assoc_recommend_all('tid'::text, 'item'::text, 'sales'::text, 'by_kind'::text) assoc_recommend_all(tid, item, confidence, lift, pre, ruleid);
CREATE VIEW public.previewed AS
 SELECT assoc_preview.support,
    assoc_preview.min_count,
    assoc_preview.itemsets,
    assoc_preview.rules
   FROM public.assoc_preview('tid'::text, 'item'::text, 'sales'::text) assoc_preview(support, min_count, itemsets, rules);
CREATE VIEW public.profiles AS
 SELECT assoc_items.tid,
    assoc_items.item
   FROM public.assoc_items('customers'::text, 'id'::text, bins => 2, bins_from => 'customers'::text) assoc_items(tid, item);
CREATE TABLE public.sales (
    store text,
    tid integer,
    item text
);
CREATE VIEW public.sets AS
 SELECT assoc_itemsets.items,
    assoc_itemsets.count,
    assoc_itemsets.support
   FROM public.assoc_itemsets((0.5)::double precision, 'tid'::text, 'item'::text, 'public.sales'::text) assoc_itemsets(items, count, support);
CREATE TABLE public.visits (
    tid integer,
    item timestamp with time zone
);
INSERT INTO public.answers VALUES
	('mined', '{"(1,{beer},{chips},2,0.5,0.5,1,1)","(2,{chips},{beer},2,0.5,1,1,0)","(3,{chips},{ale},1,0.25,0.5,0.6666666666666666,0.5)","(4,{nuts},{beer},1,0.25,1,1,0)","(5,{nuts},{ale},1,0.25,1,1.3333333333333333,Infinity)","(6,{chips},{stout},1,0.25,0.5,2,1.5)","(7,{stout},{chips},1,0.25,1,2,Infinity)"}'),
	('sets', '{"({ale},3,0.75)","({chips},2,0.5)"}'),
	('profiles', '{"(1,\"age=(,30)\")","(2,\"age=[30,)\")","(3,\"age=[30,)\")"}'),
	('cells', '{"(\"{\"\"item\"\": \"\"ale\"\", \"\"store\"\": \"\"south\"\"}\",2)","(\"{\"\"item\"\": \"\"ale\"\"}\",3)","(\"{\"\"item\"\": \"\"chips\"\", \"\"store\"\": \"\"north\"\"}\",2)","(\"{\"\"item\"\": \"\"chips\"\"}\",2)","(\"{\"\"store\"\": \"\"north\"\"}\",4)","(\"{\"\"store\"\": \"\"south\"\"}\",3)"}'),
	('previewed', '{"(0.25,1,7,4)","(0.5,2,2,0)"}'),
	('explained', '{"(1,2,4,2,4,0.5,0.5,1,1,\"it is in the table as rule 1: it passed every threshold and constraint\")"}'),
	('offered', '{"(chips,1,2,{stout},4)"}'),
	('offered_by_kind', '{"(chips,0.5,1,{beer},1)"}'),
	('offered_any_case', '{"(Jam,0.5,1,{Tea},1)"}'),
	('offered_to_all', '{"(3,chips,0.5,1,{beer},1)","(4,chips,0.5,1,{beer},1)"}'),
	('evaluated', '{"(1,1,0.5,1,1,1,1)","(2,1,0.5,1,1,1,1)","(3,1,0.5,1,1,1,1)"}'),
	('measured', '{"(1,4,2,3,-0.125,0.25,0.4082482904638631,0.41666666666666663,0.25,0,-0.5,1.3333333333333333,1)","(2,4,1,3,0.0625,0.3333333333333333,0.5773502691896258,0.6666666666666666,0.6666666666666666,Infinity,0.3333333333333333,0.4444444444444444,0.7499999999999999)","(3,4,2,1,0.125,0.5,0.7071067811865475,0.75,0.5,Infinity,1,1.3333333333333333,0.4999999999999997)","(4,4,1,2,0.125,0.5,0.7071067811865475,0.75,0.5,Infinity,0.6666666666666666,1.3333333333333333,0.4999999999999997)"}');
INSERT INTO public.assoc_rules VALUES
	(1, '{chips}', '{ale}', 1, 0.25, 0.5, 0.6666666666666666, 0.5),
	(2, '{nuts}', '{ale}', 1, 0.25, 1, 1.3333333333333333, 'Infinity'),
	(3, '{chips}', '{stout}', 1, 0.25, 0.5, 2, 1.5),
	(4, '{stout}', '{chips}', 1, 0.25, 1, 2, 'Infinity');
INSERT INTO public.assoc_rules_summary VALUES
	('assoc_rules', 1, '2027-01-01 05:30:23.912049+00', '{"support": 0.25, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"sales\"", "non_redundant": false}', NULL, NULL, 4, 4, 'f48bbf1c690fcd44', 'eeb0dc350f5fdf63');
INSERT INTO public.by_kind VALUES
	(1, '{beer}', '{chips}', 2, 0.5, 0.5, 1, 1),
	(2, '{chips}', '{beer}', 2, 0.5, 1, 1, 0);
INSERT INTO public.by_kind_summary VALUES
	('assoc_rules', 1, '2027-01-01 05:30:23.932627+00', '{"support": 0.5, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "taxonomy": "\"public\".\"kinds\"", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"sales\"", "non_redundant": false}', NULL, NULL, 4, 2, '92d2127dbbd3a3ac', '72b82f73ff38c213');
INSERT INTO public.by_store VALUES
	('north', 1, '{ale}', '{chips}', 1, 0.5, 1, 1, 0),
	('north', 2, '{stout}', '{chips}', 1, 0.5, 1, 1, 0),
	('south', 3, '{nuts}', '{ale}', 1, 0.5, 1, 1, 0);
INSERT INTO public.by_store_summary VALUES
	('assoc_rules', 1, '2027-01-01 05:30:23.962292+00', '{"support": 0.5, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 1.0, "group_cols": ["\"store\""], "input_table": "\"public\".\"sales\"", "non_redundant": false}', NULL, NULL, 4, 3, '74c5ca1f50ebc27d', '34ff840c43cc1a14');
INSERT INTO public.cased VALUES
	(1, 'Tea'),
	(1, 'Jam'),
	(2, 'tea');
INSERT INTO public.customers VALUES
	(1, 20),
	(2, 30),
	(3, 40);
INSERT INTO public.kinds VALUES
	('ale', 'beer'),
	('stout', 'beer');
INSERT INTO public.lists VALUES
	('{a,b}'),
	('{a,b}'),
	('{}'),
	('{}');
INSERT INTO public.of_cased VALUES
	(1, '{Tea}', '{Jam}', 1, 0.5, 0.5, 1, 1),
	(2, '{Jam}', '{Tea}', 1, 0.5, 1, 1, 0);
INSERT INTO public.of_cased_summary VALUES
	('assoc_rules', 1, '2027-01-01 05:30:24.028319+00', '{"support": 0.5, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"cased\"", "non_redundant": false}', 'public.citext', NULL, 2, 2, '07b5598a99c15f04', 'de0cb6519fa3d025');
INSERT INTO public.of_lists VALUES
	(1, '{a}', '{b}', 2, 1, 1, 1, 0),
	(2, '{b}', '{a}', 2, 1, 1, 1, 0);
INSERT INTO public.of_lists_summary VALUES
	('assoc_rules', 1, '2027-01-01 05:30:23.992635+00', '{"support": 1.0, "item_col": "\"items\"", "order_by": "leverage", "algorithm": "auto", "confidence": 1.0, "input_table": "\"public\".\"lists\"", "non_redundant": false}', NULL, NULL, 2, 2, 'b00277596dc6ad1c', '803f48545854254e');
INSERT INTO public.of_visits VALUES
	(1, '{"2024-12-31 19:00:00-05"}', '{"2024-12-31 20:00:00-05"}', 1, 1, 1, 1, 0),
	(2, '{"2024-12-31 20:00:00-05"}', '{"2024-12-31 19:00:00-05"}', 1, 1, 1, 1, 0);
INSERT INTO public.of_visits_summary VALUES
	('assoc_rules', 1, '2027-01-01 05:30:24.054315+00', '{"support": 1.0, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 1.0, "input_table": "\"public\".\"visits\"", "non_redundant": false}', NULL, NULL, 1, 2, 'ee253b927a4ab2e7', '1c1de5dab865f249');
INSERT INTO public.sales VALUES
	('north', 1, 'ale'),
	('north', 1, 'chips'),
	('north', 2, 'stout'),
	('north', 2, 'chips'),
	('south', 3, 'ale'),
	('south', 3, 'nuts'),
	('south', 4, 'ale');
INSERT INTO public.visits VALUES
	(1, '2025-01-01 00:00:00+00'),
	(1, '2025-01-01 01:00:00+00');
ALTER TABLE ONLY public.assoc_rules_summary
    ADD CONSTRAINT assoc_rules_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.by_kind_summary
    ADD CONSTRAINT by_kind_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.by_store_summary
    ADD CONSTRAINT by_store_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.of_cased_summary
    ADD CONSTRAINT of_cased_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.of_lists_summary
    ADD CONSTRAINT of_lists_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.of_visits_summary
    ADD CONSTRAINT of_visits_summary_pkey PRIMARY KEY (method);
