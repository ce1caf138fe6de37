-- A dump of what users stored with 0.3.0. `answers` holds the rows that each view gave then.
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
CREATE TABLE public.sales (
    store text,
    tid integer,
    item text
);
CREATE VIEW public.backtested AS
 SELECT trials,
    hits,
    hit_rate,
    coverage,
    baseline_hit_rate
   FROM public.assoc_backtest('tid'::text, 'item'::text, 'public.sales'::regclass, 'public.assoc_rules'::regclass) assoc_backtest(trials, hits, hit_rate, coverage, baseline_hit_rate);
CREATE TABLE public.pairs (
    tid integer,
    customer integer,
    item text
);
CREATE TABLE public.personal (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision,
    weight double precision,
    customer text
);
ALTER TABLE ONLY public.personal REPLICA IDENTITY FULL;
CREATE VIEW public.backtested_by_weights AS
 SELECT trials,
    hits,
    hit_rate,
    coverage,
    baseline_hit_rate
   FROM public.assoc_backtest('tid'::text, 'item'::text, 'public.pairs'::regclass, 'public.personal'::regclass, customer_col => 'customer'::text) assoc_backtest(trials, hits, hit_rate, coverage, baseline_hit_rate);
CREATE TABLE public.purchases (
    customer text,
    day date,
    item text,
    paid numeric(6,2)
);
CREATE VIEW public.bought_next AS
 SELECT ruleid,
    earlier,
    later,
    count,
    support,
    confidence,
    lift
   FROM public.assoc_next((0.5)::double precision, (0.5)::double precision, 'customer'::text, 'day'::text, 'item'::text, 'public.purchases'::regclass) assoc_next(ruleid, earlier, later, count, support, confidence, lift);
CREATE VIEW public.bundles AS
 SELECT items,
    count,
    value
   FROM public.assoc_bundles('customer'::text, 'item'::text, 'public.purchases'::regclass, 'paid'::text) assoc_bundles(items, count, value);
CREATE TABLE public.by_kind (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision,
    categories text[]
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
 SELECT cell,
    total
   FROM public.assoc_iceberg('public.sales'::regclass, '{store,item}'::text[], (2)::numeric) assoc_iceberg(cell, total);
CREATE VIEW public.compared AS
 SELECT ruleid,
    group_value,
    pre_count,
    count,
    confidence,
    others_confidence,
    p_value,
    p_adjusted
   FROM public.assoc_compare('tid'::text, 'item'::text, 'public.sales'::regclass, 'store'::text, 'public.assoc_rules'::regclass) assoc_compare(ruleid, group_value, pre_count, count, confidence, others_confidence, p_value, p_adjusted);
CREATE VIEW public.compared_by_association AS
 SELECT ruleid,
    group_value,
    pre_count,
    count,
    confidence,
    others_confidence,
    p_value,
    p_adjusted
   FROM public.assoc_compare('tid'::text, 'item'::text, 'public.sales'::regclass, 'store'::text, test => 'association'::text) assoc_compare(ruleid, group_value, pre_count, count, confidence, others_confidence, p_value, p_adjusted);
CREATE TABLE public.customers (
    id integer,
    age integer
);
CREATE VIEW public.evaluated AS
 SELECT ruleid,
    count,
    support,
    confidence,
    lift,
    p_value,
    p_adjusted
   FROM public.assoc_evaluate('tid'::text, 'item'::text, 'public.sales'::regclass, 'public.by_store'::regclass) assoc_evaluate(ruleid, count, support, confidence, lift, p_value, p_adjusted);
CREATE VIEW public.evaluated_by_store AS
 SELECT ruleid,
    count,
    support,
    confidence,
    lift,
    p_value,
    p_adjusted
   FROM public.assoc_evaluate('tid'::text, 'item'::text, 'public.sales'::regclass, 'public.assoc_rules'::regclass, strata_cols => '{store}'::text[]) assoc_evaluate(ruleid, count, support, confidence, lift, p_value, p_adjusted);
CREATE VIEW public.explained AS
 SELECT ruleid,
    count,
    pre_count,
    post_count,
    baskets,
    support,
    confidence,
    lift,
    conviction,
    reason
   FROM public.assoc_explain('{beer}'::text[], '{chips}'::text[], 'public.by_kind'::regclass) assoc_explain(ruleid, count, pre_count, post_count, baskets, support, confidence, lift, conviction, reason);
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
CREATE VIEW public.explained_lists AS
 SELECT ruleid,
    count,
    pre_count,
    post_count,
    baskets,
    support,
    confidence,
    lift,
    conviction,
    reason
   FROM public.assoc_explain('{a}'::text[], '{b}'::text[], 'public.of_lists'::regclass) assoc_explain(ruleid, count, pre_count, post_count, baskets, support, confidence, lift, conviction, reason);
CREATE TABLE public.of_prepared (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.of_prepared REPLICA IDENTITY FULL;
CREATE VIEW public.explained_prepared AS
 SELECT ruleid,
    count,
    pre_count,
    post_count,
    baskets,
    support,
    confidence,
    lift,
    conviction,
    reason
   FROM public.assoc_explain('{stout}'::text[], '{chips}'::text[], 'public.of_prepared'::regclass) assoc_explain(ruleid, count, pre_count, post_count, baskets, support, confidence, lift, conviction, reason);
CREATE TABLE public.significant (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
ALTER TABLE ONLY public.significant REPLICA IDENTITY FULL;
CREATE VIEW public.explained_significant AS
 SELECT ruleid,
    count,
    pre_count,
    post_count,
    baskets,
    support,
    confidence,
    lift,
    conviction,
    reason
   FROM public.assoc_explain('{tea}'::text[], '{jam}'::text[], 'public.significant'::regclass) assoc_explain(ruleid, count, pre_count, post_count, baskets, support, confidence, lift, conviction, reason);
CREATE VIEW public.families AS
 SELECT items,
    count
   FROM public.assoc_families('tid'::text, 'item'::text, 'public.pairs'::regclass, customer_col => 'customer'::text) assoc_families(rank, items, count, customers, expected, lift, surprise);
CREATE TABLE public.fitted (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision,
    weight double precision,
    customer text
);
ALTER TABLE ONLY public.fitted REPLICA IDENTITY FULL;
CREATE TABLE public.fitted_summary (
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
ALTER TABLE ONLY public.fitted_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.fitted_summary IS 'The call of assoc_fit. Its rules can be applied without it.';
CREATE TABLE public.flags (
    id integer,
    tea boolean,
    jam integer
);
CREATE VIEW public.flagged AS
 SELECT tid,
    items
   FROM public.assoc_one_hot('public.flags'::regclass, 'id'::text) assoc_one_hot(tid, items);
CREATE TABLE public.history (
    day date,
    piece_id bigint NOT NULL,
    piece_baskets integer,
    piece bytea,
    piece_item text,
    piece_tid1 text,
    piece_tid2 date
);
ALTER TABLE ONLY public.history ALTER COLUMN piece SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.history REPLICA IDENTITY FULL;
COMMENT ON COLUMN public.history.piece IS 'Rows were appended. assoc_prepare replaces them only with append => false.';
CREATE VIEW public.from_history AS
 SELECT items,
    count,
    support
   FROM public.assoc_itemsets((0.2)::double precision, NULL::text, NULL::text, 'public.history'::regclass) assoc_itemsets(items, count, support);
CREATE TABLE public.prepared (
    piece_id bigint NOT NULL,
    piece_baskets integer,
    piece bytea,
    piece_item text,
    piece_tid1 integer
);
ALTER TABLE ONLY public.prepared ALTER COLUMN piece SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.prepared REPLICA IDENTITY FULL;
CREATE VIEW public.from_prepared AS
 SELECT ruleid,
    pre,
    post,
    count,
    support,
    confidence,
    lift,
    conviction
   FROM public.assoc_mine((0.25)::double precision, (0.5)::double precision, NULL::text, NULL::text, 'public.prepared'::regclass) assoc_mine(ruleid, pre, post, count, support, confidence, lift, conviction);
CREATE TABLE public.prepared_by_store (
    store text,
    piece_id bigint NOT NULL,
    piece_baskets integer,
    piece bytea,
    piece_item text,
    piece_tid1 integer
);
ALTER TABLE ONLY public.prepared_by_store ALTER COLUMN piece SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.prepared_by_store REPLICA IDENTITY FULL;
CREATE VIEW public.from_prepared_by_store AS
 SELECT ruleid,
    count,
    support,
    confidence,
    lift,
    p_value,
    p_adjusted
   FROM public.assoc_evaluate(NULL::text, NULL::text, 'public.prepared_by_store'::regclass, 'public.by_store'::regclass) assoc_evaluate(ruleid, count, support, confidence, lift, p_value, p_adjusted);
CREATE TABLE public.prepared_cased (
    piece_id bigint NOT NULL,
    piece_baskets integer,
    piece bytea,
    piece_item public.citext,
    piece_tid1 integer
);
ALTER TABLE ONLY public.prepared_cased ALTER COLUMN piece SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.prepared_cased REPLICA IDENTITY FULL;
CREATE VIEW public.from_prepared_cased AS
 SELECT items,
    count,
    support
   FROM public.assoc_itemsets((0.5)::double precision, NULL::text, NULL::text, 'public.prepared_cased'::regclass) assoc_itemsets(items, count, support);
CREATE TABLE public.prepared_lists (
    piece_id bigint NOT NULL,
    piece_baskets integer,
    piece bytea,
    piece_item text
);
ALTER TABLE ONLY public.prepared_lists ALTER COLUMN piece SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.prepared_lists REPLICA IDENTITY FULL;
CREATE VIEW public.from_prepared_lists AS
 SELECT items,
    count,
    support
   FROM public.assoc_itemsets((0.5)::double precision, NULL::text, NULL::text, 'public.prepared_lists'::regclass) assoc_itemsets(items, count, support);
CREATE VIEW public.kind_rules AS
 SELECT ruleid,
    pre,
    post,
    count,
    support,
    confidence,
    lift,
    conviction,
    categories
   FROM public.by_kind;
CREATE TABLE public.kinds (
    item text,
    parent text
);
CREATE VIEW public.listed AS
 SELECT ruleid,
    pre,
    post,
    count,
    support,
    confidence,
    lift,
    conviction
   FROM public.assoc_rule_list((0.25)::double precision, (0.5)::double precision, 'tid'::text, 'item'::text, 'public.sales'::regclass, '{ale,stout}'::text[]) assoc_rule_list(ruleid, pre, post, count, support, confidence, lift, conviction);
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
 SELECT ruleid,
    pre,
    post,
    count,
    support,
    confidence,
    lift,
    conviction
   FROM public.assoc_mine((0.25)::double precision, (0.5)::double precision, 'tid'::text, 'item'::text, 'public.sales'::regclass, taxonomy => 'public.kinds'::regclass) assoc_mine(ruleid, pre, post, count, support, confidence, lift, conviction);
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
COMMENT ON TABLE public.of_cased_summary IS 'The call of assoc_rules. Its rules can be applied without it. Their items are of type public.citext';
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
CREATE TABLE public.of_prepared_summary (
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
ALTER TABLE ONLY public.of_prepared_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.of_prepared_summary IS 'The call of assoc_rules. Its rules can be applied without it.';
CREATE VIEW public.offered AS
 SELECT item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend('{stout}'::text[], 'public.assoc_rules'::regclass) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_any_case AS
 SELECT item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend('{TEA}'::text[], 'public.of_cased'::regclass) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_by_kind AS
 SELECT item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend('{ale}'::text[], 'public.kind_rules'::regclass) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_by_weights AS
 SELECT item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend('{stout}'::text[], 'public.fitted'::regclass, exclude_items => '{nuts}'::text[]) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_to_a_customer AS
 SELECT item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend('{}'::text[], 'public.personal'::regclass, customer => (1)::public.assoc_customer) assoc_recommend(item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_to_all AS
 SELECT tid,
    item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend_all('tid'::text, 'item'::text, 'public.sales'::regclass, 'public.by_kind'::regclass) assoc_recommend_all(tid, item, confidence, lift, pre, ruleid);
CREATE VIEW public.offered_to_all_customers AS
 SELECT tid,
    item,
    confidence,
    lift,
    pre,
    ruleid
   FROM public.assoc_recommend_all('tid'::text, 'item'::text, 'public.pairs'::regclass, 'public.personal'::regclass, k => 1, customer_col => 'customer'::text) assoc_recommend_all(tid, item, confidence, lift, pre, ruleid)
  WHERE ((tid)::integer < 3);
CREATE VIEW public.patterns AS
 SELECT events,
    count,
    support
   FROM public.assoc_sequences((0.5)::double precision, 'customer'::text, 'day'::text, 'item'::text, 'public.purchases'::regclass, max_gap => '2 days'::text) assoc_sequences(events, count, support);
CREATE TABLE public.personal_summary (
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
ALTER TABLE ONLY public.personal_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.personal_summary IS 'The call of assoc_fit. Its rules can be applied without it. Their customers are of type pg_catalog.int4';
CREATE TABLE public.rule_list (
    ruleid integer,
    pre text[],
    post text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);
CREATE VIEW public.predicted AS
 SELECT tid,
    prediction,
    ruleid
   FROM public.assoc_predict('tid'::text, 'item'::text, 'public.sales'::regclass, 'public.rule_list'::regclass) assoc_predict(tid, prediction, ruleid);
CREATE VIEW public.previewed AS
 SELECT support,
    min_count,
    itemsets,
    rules
   FROM public.assoc_preview('tid'::text, 'item'::text, 'public.sales'::regclass) assoc_preview(support, min_count, itemsets, rules);
CREATE VIEW public.profiles AS
 SELECT tid,
    item
   FROM public.assoc_items('public.customers'::regclass, 'id'::text, bins => 2, bins_from => 'public.customers'::regclass) assoc_items(tid, item);
CREATE VIEW public.queried AS
 SELECT ruleid,
    pre,
    post,
    count,
    support,
    confidence,
    lift,
    conviction
   FROM public.assoc_mine((0.5)::double precision, (0.5)::double precision, 'tid'::text, 'item'::text, input_query => 'SELECT * FROM public.sales WHERE store = ''north'''::text) assoc_mine(ruleid, pre, post, count, support, confidence, lift, conviction);
CREATE VIEW public.related AS
 SELECT item,
    rank,
    related,
    count,
    confidence,
    lift
   FROM public.assoc_related('tid'::text, 'item'::text, 'public.sales'::regclass, min_count => 1) assoc_related(item, rank, related, count, confidence, lift);
CREATE VIEW public.sets AS
 SELECT items,
    count,
    support
   FROM public.assoc_itemsets((0.5)::double precision, 'tid'::text, 'item'::text, 'public.sales'::regclass) assoc_itemsets(items, count, support);
CREATE TABLE public.significant_summary (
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
ALTER TABLE ONLY public.significant_summary REPLICA IDENTITY FULL;
COMMENT ON TABLE public.significant_summary IS 'The call of assoc_rules. Its rules can be applied without it.';
CREATE VIEW public.substitutes AS
 SELECT item,
    other,
    count,
    expected,
    lift,
    p_value,
    p_adjusted
   FROM public.assoc_substitutes('tid'::text, 'item'::text, 'public.sales'::regclass, min_expected => (0.5)::double precision) assoc_substitutes(item, other, count, expected, lift, p_value, p_adjusted);
CREATE VIEW public.surprising AS
 SELECT item,
    related,
    count
   FROM public.assoc_related('tid'::text, 'item'::text, 'public.pairs'::regclass, order_by => 'surprise'::text, customer_col => 'customer'::text) assoc_related(item, rank, related, count, confidence, lift);
INSERT INTO public.answers VALUES
	('backtested', '{"(6,6,1,1,1)"}'),
	('backtested_by_weights', '{"(80,80,1,1,1)"}'),
	('bought_next', '{"(1,{phone},{case},2,0.6666666666666666,1,1)"}'),
	('bundles', '{"(\"{cable,case,phone}\",1,324.50)","(\"{cable,case}\",2,48.75)","(\"{cable,phone}\",1,305.00)","(\"{case,phone}\",2,620.50)"}'),
	('cells', '{"(\"{\"\"item\"\": \"\"ale\"\", \"\"store\"\": \"\"south\"\"}\",2)","(\"{\"\"item\"\": \"\"ale\"\"}\",3)","(\"{\"\"item\"\": \"\"chips\"\", \"\"store\"\": \"\"north\"\"}\",2)","(\"{\"\"item\"\": \"\"chips\"\"}\",2)","(\"{\"\"store\"\": \"\"north\"\"}\",4)","(\"{\"\"store\"\": \"\"south\"\"}\",3)"}'),
	('compared', '{"(1,north,1,1,1,0,0.33333333333333326,1)","(1,south,2,0,0,1,0.3333333333333334,1)","(2,north,2,1,0.5,,1,1)","(2,south,0,0,,0.5,1,1)","(3,north,1,0,0,0.5,1,1)","(3,south,2,1,0.5,0,1,1)","(4,north,0,0,,1,1,1)","(4,south,1,1,1,,1,1)","(5,north,2,1,0.5,,1,1)","(5,south,0,0,,0.5,1,1)","(6,north,1,1,1,,1,1)","(6,south,0,0,,1,1,1)"}'),
	('compared_by_association', '{"(1,north,1,1,1,0,1,1)","(1,south,2,0,0,1,1,1)","(2,north,2,1,0.5,,1,1)","(2,south,0,0,,0.5,1,1)","(3,north,1,0,0,0.5,1,1)","(3,south,2,1,0.5,0,1,1)","(4,north,0,0,,1,1,1)","(4,south,1,1,1,,1,1)","(5,north,2,1,0.5,,1,1)","(5,south,0,0,,0.5,1,1)","(6,north,1,1,1,,1,1)","(6,south,0,0,,1,1,1)"}'),
	('evaluated', '{"(1,1,0.5,1,1,1,1)","(2,1,0.5,1,1,1,1)","(3,1,0.5,1,1,1,1)"}'),
	('evaluated_by_store', '{"(1,1,0.25,0.3333333333333333,1,1,1)","(2,1,0.25,0.5,1,1,1)","(3,1,0.25,0.3333333333333333,1,1,1)","(4,1,0.25,1,1,1,1)","(5,1,0.25,0.5,1,1,1)","(6,1,0.25,1,1,1,1)"}'),
	('explained', '{"(1,2,4,2,4,0.5,0.5,1,1,\"it is in the table as rule 1: it passed every threshold and constraint\")"}'),
	('explained_lists', '{"(1,2,2,2,4,0.5,1,2,Infinity,\"it is in the table as rule 1: it passed every threshold and constraint\")"}'),
	('explained_prepared', '{"(4,1,1,2,4,0.25,1,2,Infinity,\"it is in the table as rule 4: it passed every threshold and constraint\")"}'),
	('explained_significant', '{"(4,12,12,12,40,0.3,1,3.3333333333333335,Infinity,\"it is in the table as rule 4: it passed every threshold and constraint\")"}'),
	('families', '{"(\"{jam,tea}\",12)"}'),
	('flagged', '{"(1,\"{tea,jam}\")","(2,{tea})"}'),
	('from_history', '{"(\"{cable,case}\",2,0.4)","({cable},2,0.4)","({case},3,0.6)","({phone},2,0.4)"}'),
	('from_prepared', '{"(1,{chips},{ale},1,0.25,0.5,0.6666666666666666,0.5)","(2,{nuts},{ale},1,0.25,1,1.3333333333333333,Infinity)","(3,{chips},{stout},1,0.25,0.5,2,1.5)","(4,{stout},{chips},1,0.25,1,2,Infinity)"}'),
	('from_prepared_by_store', '{"(1,1,0.5,1,1,1,1)","(2,1,0.5,1,1,1,1)","(3,1,0.5,1,1,1,1)"}'),
	('from_prepared_cased', '{"(\"{Jam,Tea}\",1,0.5)","({Jam},1,0.5)","({Tea},2,1)"}'),
	('from_prepared_lists', '{"(\"{a,b}\",2,0.5)","({a},2,0.5)","({b},2,0.5)"}'),
	('listed', '{"(1,{},{ale},3,0.75,0.75,1,1)"}'),
	('measured', '{"(1,4,3,2,-0.125,0.25,0.4082482904638631,0.41666666666666663,0.25,0,-0.6666666666666666,1.3333333333333333,1)","(2,4,2,3,-0.125,0.25,0.4082482904638631,0.41666666666666663,0.25,0,-0.5,1.3333333333333333,1)","(3,4,3,1,0.0625,0.3333333333333333,0.5773502691896258,0.6666666666666666,0.6666666666666666,Infinity,1,0.4444444444444444,0.7499999999999999)","(4,4,1,3,0.0625,0.3333333333333333,0.5773502691896258,0.6666666666666666,0.6666666666666666,Infinity,0.3333333333333333,0.4444444444444444,0.7499999999999999)","(5,4,2,1,0.125,0.5,0.7071067811865475,0.75,0.5,Infinity,1,1.3333333333333333,0.4999999999999997)","(6,4,1,2,0.125,0.5,0.7071067811865475,0.75,0.5,Infinity,0.6666666666666666,1.3333333333333333,0.4999999999999997)"}'),
	('mined', '{"(1,{beer},{chips},2,0.5,0.5,1,1)","(2,{chips},{beer},2,0.5,1,1,0)","(3,{chips},{ale},1,0.25,0.5,0.6666666666666666,0.5)","(4,{nuts},{beer},1,0.25,1,1,0)","(5,{nuts},{ale},1,0.25,1,1.3333333333333333,Infinity)","(6,{chips},{stout},1,0.25,0.5,2,1.5)","(7,{stout},{chips},1,0.25,1,2,Infinity)"}'),
	('offered', '{"(chips,1,2,{stout},6)"}'),
	('offered_any_case', '{"(Jam,0.5,1,{Tea},1)"}'),
	('offered_by_kind', '{"(chips,0.5,1,{beer},1)"}'),
	('offered_by_weights', '{"(ale,0.75,1,{},3)","(chips,0.5,1,{},4)"}'),
	('offered_to_a_customer', '{"(egg,0.7,1,{},5)","(ham,0.7,1,{},6)","(jam,0.3,1,{},7)","(tea,0.3,1,{},8)"}'),
	('offered_to_all', '{"(1,stout,0.5,2,{chips},6)","(2,ale,0.5,0.6666666666666666,{chips},3)","(3,chips,0.5,1,{beer},1)","(4,chips,0.5,1,{beer},1)"}'),
	('offered_to_all_customers', '{"(1,egg,0.7,1,{},5)","(2,egg,0.7,1,{},5)"}'),
	('patterns', '{"(\"[[\"\"cable\"\", \"\"case\"\"]]\",2,0.6666666666666666)","(\"[[\"\"cable\"\"]]\",2,0.6666666666666666)","(\"[[\"\"case\"\"]]\",3,1)","(\"[[\"\"phone\"\"], [\"\"case\"\"]]\",2,0.6666666666666666)","(\"[[\"\"phone\"\"]]\",2,0.6666666666666666)"}'),
	('predicted', '{"(1,ale,1)","(2,ale,1)","(3,ale,1)","(4,ale,1)"}'),
	('previewed', '{"(0.25,1,7,4)","(0.5,2,2,0)"}'),
	('profiles', '{"(1,\"age=(,30)\")","(2,\"age=[30,)\")","(3,\"age=[30,)\")"}'),
	('queried', '{"(1,{chips},{ale},1,0.5,0.5,1,1)","(2,{ale},{chips},1,0.5,1,1,0)","(3,{chips},{stout},1,0.5,0.5,1,1)","(4,{stout},{chips},1,0.5,1,1,0)"}'),
	('related', '{"(ale,1,chips,1,0.3333333333333333,0.6666666666666666)","(ale,2,nuts,1,0.3333333333333333,1.3333333333333333)","(chips,1,ale,1,0.5,0.6666666666666666)","(chips,2,stout,1,0.5,2)","(nuts,1,ale,1,1,1.3333333333333333)","(stout,1,chips,1,1,2)"}'),
	('sets', '{"({ale},3,0.75)","({chips},2,0.5)"}'),
	('substitutes', '{"(ale,chips,1,1.5,0.6666666666666666,0.4999999999999997,1)","(ale,stout,0,0.75,0,0.25,1)","(chips,nuts,0,0.5,0,0.4999999999999997,1)"}'),
	('surprising', '{"(egg,ham,28)","(ham,egg,28)","(jam,tea,12)","(tea,jam,12)"}');
INSERT INTO public.assoc_rules VALUES
	(1, '{ale}', '{chips}', 1, 0.25, 0.3333333333333333, 0.6666666666666666, 0.75),
	(2, '{chips}', '{ale}', 1, 0.25, 0.5, 0.6666666666666666, 0.5),
	(3, '{ale}', '{nuts}', 1, 0.25, 0.3333333333333333, 1.3333333333333333, 1.125),
	(4, '{nuts}', '{ale}', 1, 0.25, 1, 1.3333333333333333, 'Infinity'),
	(5, '{chips}', '{stout}', 1, 0.25, 0.5, 2, 1.5),
	(6, '{stout}', '{chips}', 1, 0.25, 1, 2, 'Infinity');
INSERT INTO public.assoc_rules_summary VALUES
	('assoc_rules', 2, '2027-01-04 19:54:02.308091+00', '{"support": 0.25, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 0.3, "input_table": "\"public\".\"sales\"", "non_redundant": false}', NULL, NULL, 4, 6, 'f48bbf1c690fcd44', '2cc9e5e06c0c511c');
INSERT INTO public.by_kind VALUES
	(1, '{beer}', '{chips}', 2, 0.5, 0.5, 1, 1, '{beer}'),
	(2, '{chips}', '{beer}', 2, 0.5, 1, 1, 0, '{beer}'),
	(3, '{chips}', '{ale}', 1, 0.25, 0.5, 0.6666666666666666, 0.5, '{}'),
	(4, '{nuts}', '{beer}', 1, 0.25, 1, 1, 0, '{beer}'),
	(5, '{nuts}', '{ale}', 1, 0.25, 1, 1.3333333333333333, 'Infinity', '{}'),
	(6, '{chips}', '{stout}', 1, 0.25, 0.5, 2, 1.5, '{}'),
	(7, '{stout}', '{chips}', 1, 0.25, 1, 2, 'Infinity', '{}');
INSERT INTO public.by_kind_summary VALUES
	('assoc_rules', 2, '2027-01-04 19:54:02.315765+00', '{"support": 0.25, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "taxonomy": "\"public\".\"kinds\"", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"sales\"", "non_redundant": false}', NULL, NULL, 4, 7, '92d2127dbbd3a3ac', '5add8423704c1ff2');
INSERT INTO public.by_store VALUES
	('north', 1, '{ale}', '{chips}', 1, 0.5, 1, 1, 0),
	('north', 2, '{stout}', '{chips}', 1, 0.5, 1, 1, 0),
	('south', 3, '{nuts}', '{ale}', 1, 0.5, 1, 1, 0);
INSERT INTO public.by_store_summary VALUES
	('assoc_rules', 2, '2027-01-04 19:54:02.323149+00', '{"support": 0.5, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 1.0, "group_cols": ["\"store\""], "input_table": "\"public\".\"sales\"", "non_redundant": false}', NULL, NULL, 4, 3, '74c5ca1f50ebc27d', '34ff840c43cc1a14');
INSERT INTO public.cased VALUES
	(1, 'Tea'),
	(1, 'Jam'),
	(2, 'tea');
INSERT INTO public.customers VALUES
	(1, 20),
	(2, 30),
	(3, 40);
INSERT INTO public.fitted VALUES
	(1, '{chips}', '{ale}', 1, 0.25, 0.5, 0.6666666666666666, 0.5, 0.045454545454545456, NULL),
	(2, '{nuts}', '{ale}', 1, 0.25, 1, 1.3333333333333333, 'Infinity', 0.047619047619047616, NULL),
	(3, '{}', '{ale}', 3, 0.75, 0.75, 1, 1, 0.22499999999999998, NULL),
	(4, '{}', '{chips}', 2, 0.5, 0.5, 1, 1, 0.15, NULL),
	(5, '{}', '{nuts}', 1, 0.25, 0.25, 1, 1, 0.075, NULL),
	(6, '{}', '{stout}', 1, 0.25, 0.25, 1, 1, 0.075, NULL);
INSERT INTO public.fitted_summary VALUES
	('assoc_fit', 3, '2027-01-04 19:54:02.353096+00', '{"tid_col": "\"tid\"", "item_col": "\"item\"", "input_table": "\"public\".\"sales\""}', NULL, NULL, 4, 6, 'f48bbf1c690fcd44', NULL);
INSERT INTO public.flags VALUES
	(1, true, 1),
	(2, true, 0);
INSERT INTO public.history VALUES
	('2025-01-01', 1, 2, '\x50474142010000005d3738a570235760eea1de970000000000000000000f0000007465787400746578740064617465000000000000000000000600000070686f6e650001010000000000000002000000000001000000000000000002000000000000000000000000000008000000616e6e00626f620000000000000000000016000000323032352d30312d303100323032352d30312d303100', NULL, NULL, NULL),
	('2025-01-02', 2, 1, '\x5047414201000000b5f07e08f0a15008b9440ae90000000000000000000f0000007465787400746578740064617465000000000000000000000b00000063617365006361626c6500010200000000000000010000000001000000000000000002000000000100000000000000000004000000616e6e000000000000000000000b000000323032352d30312d303200', NULL, NULL, NULL),
	('2025-01-03', 3, 2, '\x5047414201000000d2e5f5a1f0a15008b9440ae90000000000000000000f0000007465787400746578740064617465000000000000000000000b0000006361626c650063617365000101000000000000000200000000010100000000000000000300000001000100000000000000000007000000626f620063790000000000000000000016000000323032352d30312d303300323032352d30312d303300', NULL, NULL, NULL);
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
	('assoc_rules', 2, '2027-01-04 19:54:02.331047+00', '{"support": 0.5, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"cased\"", "non_redundant": false}', 'public.citext', NULL, 2, 2, '07b5598a99c15f04', 'de0cb6519fa3d025');
INSERT INTO public.of_lists VALUES
	(1, '{a}', '{b}', 2, 0.5, 1, 2, 'Infinity'),
	(2, '{b}', '{a}', 2, 0.5, 1, 2, 'Infinity');
INSERT INTO public.of_lists_summary VALUES
	('assoc_rules', 2, '2027-01-04 19:54:02.338573+00', '{"support": 0.5, "item_col": "\"items\"", "order_by": "leverage", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"lists\"", "non_redundant": false}', NULL, NULL, 4, 2, '8cf3b42eb1397904', '5cef585077279661');
INSERT INTO public.of_prepared VALUES
	(1, '{chips}', '{ale}', 1, 0.25, 0.5, 0.6666666666666666, 0.5),
	(2, '{nuts}', '{ale}', 1, 0.25, 1, 1.3333333333333333, 'Infinity'),
	(3, '{chips}', '{stout}', 1, 0.25, 0.5, 2, 1.5),
	(4, '{stout}', '{chips}', 1, 0.25, 1, 2, 'Infinity');
INSERT INTO public.of_prepared_summary VALUES
	('assoc_rules', 2, '2027-01-04 19:54:02.344109+00', '{"support": 0.25, "order_by": "leverage", "algorithm": "auto", "confidence": 0.5, "input_table": "\"public\".\"prepared\"", "non_redundant": false}', NULL, NULL, 4, 4, 'f48bbf1c690fcd44', 'eeb0dc350f5fdf63');
INSERT INTO public.pairs VALUES
	(1, 1, 'tea'),
	(1, 1, 'jam'),
	(2, 2, 'tea'),
	(2, 2, 'jam'),
	(3, 3, 'tea'),
	(3, 3, 'jam'),
	(4, 4, 'tea'),
	(4, 4, 'jam'),
	(5, 5, 'tea'),
	(5, 5, 'jam'),
	(6, 6, 'tea'),
	(6, 6, 'jam'),
	(7, 7, 'tea'),
	(7, 7, 'jam'),
	(8, 8, 'tea'),
	(8, 8, 'jam'),
	(9, 9, 'tea'),
	(9, 9, 'jam'),
	(10, 10, 'tea'),
	(10, 10, 'jam'),
	(11, 11, 'tea'),
	(11, 11, 'jam'),
	(12, 12, 'tea'),
	(12, 12, 'jam'),
	(13, 13, 'egg'),
	(13, 13, 'ham'),
	(14, 14, 'egg'),
	(14, 14, 'ham'),
	(15, 15, 'egg'),
	(15, 15, 'ham'),
	(16, 16, 'egg'),
	(16, 16, 'ham'),
	(17, 17, 'egg'),
	(17, 17, 'ham'),
	(18, 18, 'egg'),
	(18, 18, 'ham'),
	(19, 19, 'egg'),
	(19, 19, 'ham'),
	(20, 0, 'egg'),
	(20, 0, 'ham'),
	(21, 1, 'egg'),
	(21, 1, 'ham'),
	(22, 2, 'egg'),
	(22, 2, 'ham'),
	(23, 3, 'egg'),
	(23, 3, 'ham'),
	(24, 4, 'egg'),
	(24, 4, 'ham'),
	(25, 5, 'egg'),
	(25, 5, 'ham'),
	(26, 6, 'egg'),
	(26, 6, 'ham'),
	(27, 7, 'egg'),
	(27, 7, 'ham'),
	(28, 8, 'egg'),
	(28, 8, 'ham'),
	(29, 9, 'egg'),
	(29, 9, 'ham'),
	(30, 10, 'egg'),
	(30, 10, 'ham'),
	(31, 11, 'egg'),
	(31, 11, 'ham'),
	(32, 12, 'egg'),
	(32, 12, 'ham'),
	(33, 13, 'egg'),
	(33, 13, 'ham'),
	(34, 14, 'egg'),
	(34, 14, 'ham'),
	(35, 15, 'egg'),
	(35, 15, 'ham'),
	(36, 16, 'egg'),
	(36, 16, 'ham'),
	(37, 17, 'egg'),
	(37, 17, 'ham'),
	(38, 18, 'egg'),
	(38, 18, 'ham'),
	(39, 19, 'egg'),
	(39, 19, 'ham'),
	(40, 0, 'egg'),
	(40, 0, 'ham');
INSERT INTO public.personal VALUES
	(1, '{egg}', '{ham}', 28, 0.7, 1, 1.4285714285714286, 'Infinity', 0.5833333333333334, NULL),
	(2, '{ham}', '{egg}', 28, 0.7, 1, 1.4285714285714286, 'Infinity', 0.5833333333333334, NULL),
	(3, '{jam}', '{tea}', 12, 0.3, 1, 3.3333333333333335, 'Infinity', 0.375, NULL),
	(4, '{tea}', '{jam}', 12, 0.3, 1, 3.3333333333333335, 'Infinity', 0.375, NULL),
	(5, '{}', '{egg}', 28, 0.7, 0.7, 1, 1, 0.21000000000000002, NULL),
	(6, '{}', '{ham}', 28, 0.7, 0.7, 1, 1, 0.21000000000000002, NULL),
	(7, '{}', '{jam}', 12, 0.3, 0.3, 1, 1, 0.09, NULL),
	(8, '{}', '{tea}', 12, 0.3, 0.3, 1, 1, 0.09, NULL),
	(9, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '0'),
	(10, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '0'),
	(11, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '1'),
	(12, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '1'),
	(13, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '1'),
	(14, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '1'),
	(15, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '10'),
	(16, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '10'),
	(17, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '10'),
	(18, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '10'),
	(19, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '11'),
	(20, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '11'),
	(21, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '11'),
	(22, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '11'),
	(23, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '12'),
	(24, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '12'),
	(25, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '12'),
	(26, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '12'),
	(27, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '13'),
	(28, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '13'),
	(29, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '14'),
	(30, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '14'),
	(31, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '15'),
	(32, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '15'),
	(33, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '16'),
	(34, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '16'),
	(35, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '17'),
	(36, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '17'),
	(37, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '18'),
	(38, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '18'),
	(39, '{}', '{egg}', 2, 1, 1, 1, 0, 0.006622516556291391, '19'),
	(40, '{}', '{ham}', 2, 1, 1, 1, 0, 0.006622516556291391, '19'),
	(41, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '2'),
	(42, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '2'),
	(43, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '2'),
	(44, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '2'),
	(45, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '3'),
	(46, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '3'),
	(47, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '3'),
	(48, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '3'),
	(49, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '4'),
	(50, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '4'),
	(51, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '4'),
	(52, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '4'),
	(53, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '5'),
	(54, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '5'),
	(55, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '5'),
	(56, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '5'),
	(57, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '6'),
	(58, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '6'),
	(59, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '6'),
	(60, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '6'),
	(61, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '7'),
	(62, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '7'),
	(63, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '7'),
	(64, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '7'),
	(65, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '8'),
	(66, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '8'),
	(67, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '8'),
	(68, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '8'),
	(69, '{}', '{egg}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '9'),
	(70, '{}', '{ham}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '9'),
	(71, '{}', '{jam}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '9'),
	(72, '{}', '{tea}', 1, 0.5, 0.5, 1, 1, 0.0033112582781456954, '9');
INSERT INTO public.personal_summary VALUES
	('assoc_fit', 3, '2027-01-04 19:54:02.361908+00', '{"tid_col": "\"tid\"", "item_col": "\"item\"", "input_table": "\"public\".\"pairs\"", "customer_col": "\"customer\"", "customer_type": "pg_catalog.int4"}', NULL, NULL, 40, 72, '5f2bddfc202fd910', NULL);
INSERT INTO public.prepared VALUES
	(1, 4, '\x504741420100000001183539f41e6a319f040c260000000000000000000a0000007465787400696e7434000000000000000000001500000073746f7574006368697073006e75747300616c6500010100000000000000040000000101010001000000000000000007000000030100010302030101000000000000000400000000010203', NULL, NULL);
INSERT INTO public.prepared_by_store VALUES
	('north', 1, 2, '\x5047414201000000c22dcc02bdc374626b1abe320000000000000000000a0000007465787400696e74340000000000000000000010000000616c650073746f7574006368697073000102000000000000000200000000000100000000000000000400000000020102010100000000000000020000000001', NULL, NULL),
	('south', 2, 2, '\x504741420100000020e27a87bdc374626b1abe320000000000000000000a0000007465787400696e743400000000000000000000090000006e75747300616c650001010000000000000002000000010001000000000000000003000000010001010300000000000000020000000001', NULL, NULL);
INSERT INTO public.prepared_cased VALUES
	(1, 2, '\x5047414201000000885f9b6c3299c672eb7b9b160000000000000000000600000000696e7434000000000000000000000c000000546561004a616d007465610001010000000000000002000000010001000000000000000003000000000102010100000000000000020000000001', NULL, NULL);
INSERT INTO public.prepared_lists VALUES
	(1, 4, '\x5047414201000000a18969faede1b06b46efa4cf000000000000000000100000007465787400726f77206e756d626572000000000000000000000400000061006200010000000000000000040000000202000001000000000000000004000000000100010101000000000000000400000000010203', NULL);
INSERT INTO public.purchases VALUES
	('ann', '2025-01-01', 'phone', 300.00),
	('ann', '2025-01-02', 'case', 19.50),
	('ann', '2025-01-02', 'cable', 5.00),
	('bob', '2025-01-01', 'phone', 280.00),
	('bob', '2025-01-03', 'case', 21.00),
	('cy', '2025-01-03', 'cable', 4.25),
	('cy', '2025-01-03', 'case', 20.00);
INSERT INTO public.rule_list VALUES
	(1, '{}', '{ale}', 3, 0.75, 0.75, 1, 1);
INSERT INTO public.sales VALUES
	('north', 1, 'ale'),
	('north', 1, 'chips'),
	('north', 2, 'stout'),
	('north', 2, 'chips'),
	('south', 3, 'ale'),
	('south', 3, 'nuts'),
	('south', 4, 'ale');
INSERT INTO public.significant VALUES
	(1, '{egg}', '{ham}', 28, 0.7, 1, 1.4285714285714286, 'Infinity'),
	(2, '{ham}', '{egg}', 28, 0.7, 1, 1.4285714285714286, 'Infinity'),
	(3, '{jam}', '{tea}', 12, 0.3, 1, 3.3333333333333335, 'Infinity'),
	(4, '{tea}', '{jam}', 12, 0.3, 1, 3.3333333333333335, 'Infinity');
INSERT INTO public.significant_summary VALUES
	('assoc_rules', 2, '2027-01-04 19:54:02.365399+00', '{"support": 0.1, "tid_col": "\"tid\"", "item_col": "\"item\"", "order_by": "leverage", "algorithm": "hashtree", "confidence": 0.5, "input_table": "\"public\".\"pairs\"", "significance": 0.05, "non_redundant": false}', NULL, NULL, 40, 4, '5f2bddfc202fd910', 'b725e322a0802baf');
ALTER TABLE ONLY public.assoc_rules_summary
    ADD CONSTRAINT assoc_rules_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.by_kind_summary
    ADD CONSTRAINT by_kind_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.by_store_summary
    ADD CONSTRAINT by_store_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.fitted_summary
    ADD CONSTRAINT fitted_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (piece_id);
ALTER TABLE ONLY public.of_cased_summary
    ADD CONSTRAINT of_cased_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.of_lists_summary
    ADD CONSTRAINT of_lists_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.of_prepared_summary
    ADD CONSTRAINT of_prepared_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.personal_summary
    ADD CONSTRAINT personal_summary_pkey PRIMARY KEY (method);
ALTER TABLE ONLY public.prepared_by_store
    ADD CONSTRAINT prepared_by_store_pkey PRIMARY KEY (piece_id);
ALTER TABLE ONLY public.prepared_cased
    ADD CONSTRAINT prepared_cased_pkey PRIMARY KEY (piece_id);
ALTER TABLE ONLY public.prepared_lists
    ADD CONSTRAINT prepared_lists_pkey PRIMARY KEY (piece_id);
ALTER TABLE ONLY public.prepared
    ADD CONSTRAINT prepared_pkey PRIMARY KEY (piece_id);
ALTER TABLE ONLY public.significant_summary
    ADD CONSTRAINT significant_summary_pkey PRIMARY KEY (method);
CREATE INDEX fitted_left_idx ON public.fitted USING btree ("left"(COALESCE(textcat('@'::text, customer), pre[1], ''::text), 200) COLLATE "C");
CREATE INDEX personal_left_idx ON public.personal USING btree ("left"(COALESCE(textcat('@'::text, customer), pre[1], ''::text), 200) COLLATE "C");
