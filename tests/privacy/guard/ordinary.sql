-- What analysts write, one query a line. Each must be answered, and truly.
SELECT count(*) FROM orders
SELECT status, count(*), round(100.0*count(*)/sum(count(*)) OVER (),1) FROM orders GROUP BY 1 ORDER BY 1
SELECT region AS "Région", sum(revenue) AS "Chiffre d'affaires" FROM orders GROUP BY "Région" ORDER BY "Chiffre d'affaires" DESC
WITH m(month, rev) AS (SELECT date_trunc('month', order_date), sum(revenue) FROM orders GROUP BY 1) SELECT month, rev - lag(rev, 12) OVER (ORDER BY month) yoy FROM m ORDER BY 1
WITH m(month, rev) AS (SELECT date_trunc('month', order_date), sum(revenue) FROM orders GROUP BY 1) SELECT month, lag(rev, 1, 0) OVER w, lead(rev) OVER w, first_value(rev) OVER w, nth_value(rev,2) OVER w, last_value(rev IGNORE NULLS) OVER w FROM m WINDOW w AS (ORDER BY month) ORDER BY 1
SELECT extract(year FROM order_date) y, extract(quarter FROM order_date) q, sum(revenue) FROM orders GROUP BY CUBE(1,2) ORDER BY 1,2
SELECT coalesce(region,'All') r, coalesce(channel,'All') c, sum(revenue) FROM orders GROUP BY ROLLUP(region, channel) ORDER BY grouping(region), r, c
SELECT CASE WHEN grouping(region)=1 THEN 'Total' ELSE region END r, sum(revenue) FROM orders GROUP BY ROLLUP(region) ORDER BY 2
SELECT arg_max(m, rev), max(rev), arg_min(m, rev) FROM (SELECT date_trunc('month', order_date) m, sum(revenue) rev FROM orders GROUP BY 1)
SELECT category, max_by(product, rev) FROM (SELECT category, product, sum(revenue) rev FROM orders GROUP BY ALL) GROUP BY 1 ORDER BY 1
SELECT category, string_agg(product, ', ' ORDER BY rev DESC) FROM (SELECT category, product, sum(revenue) rev FROM orders GROUP BY ALL) GROUP BY 1 ORDER BY 1
SELECT category, list(product ORDER BY rev DESC)[1:3] FROM (SELECT category, product, sum(revenue) rev FROM orders GROUP BY ALL) GROUP BY 1 ORDER BY 1
SELECT category, arg_max(product, rev, 3) FROM (SELECT category, product, sum(revenue) rev FROM orders GROUP BY ALL) GROUP BY 1 ORDER BY 1
SELECT DISTINCT ON (region) region, category, sum(revenue) r FROM orders GROUP BY 1,2 ORDER BY region, r DESC
SELECT product_id, any_value(product), sum(quantity) FROM orders GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 5
SELECT product_id, max(product), min(category), first(supplier), sum(quantity) FROM orders GROUP BY 1 ORDER BY 5 DESC, 1 LIMIT 5
SELECT p.name, max(p.stock), sum(o.quantity), max(o.order_date) FROM products p JOIN orders o USING (product_id) GROUP BY 1 ORDER BY 1 LIMIT 10
SELECT region, mode(channel) FROM orders GROUP BY 1 ORDER BY 1
SELECT CASE WHEN revenue<50 THEN 'a' WHEN revenue<150 THEN 'b' ELSE 'c' END band, count(*) FROM orders GROUP BY 1 ORDER BY min(revenue)
SELECT floor(revenue/100)*100 b, count(*) FROM orders GROUP BY 1 ORDER BY 1
SELECT b.lo, count(o.order_id) FROM (VALUES (0,50),(50,100),(100,500)) b(lo,hi) LEFT JOIN orders o ON o.revenue>=lo AND o.revenue<hi GROUP BY 1 ORDER BY 1
SELECT quantile_cont(revenue,[0.25,0.5,0.75]) FROM orders
SELECT percentile_disc(0.9) WITHIN GROUP (ORDER BY revenue DESC), median(quantity), quantile(unit_price,.25) FROM orders
SELECT count(DISTINCT CASE WHEN status='returned' THEN order_id END)*1.0/count(DISTINCT order_id) FROM orders
SELECT channel, count(DISTINCT order_id) FILTER (WHERE discount>0), avg((status='returned')::INT), count_if(discount>0), bool_or(status='pending') FROM orders GROUP BY 1 ORDER BY 1
SELECT count(DISTINCT (order_id, product_id)), count(DISTINCT order_id||'-'||line_no) FROM orders
SELECT count(*) FILTER (customer_id IS NULL), count(customer_id) FROM orders
WITH c AS (SELECT customer_id, max(order_date) l, count(DISTINCT order_id) f, sum(revenue) m FROM orders GROUP BY 1), s AS (SELECT *, ceil(4*cume_dist() OVER (ORDER BY l)) r, ceil(4*cume_dist() OVER (ORDER BY m)) ms FROM c) SELECT r, ms, count(*), round(avg(m)), round(avg(date_diff('day', l, (SELECT max(order_date) FROM orders)))) FROM s GROUP BY ALL ORDER BY ALL
WITH o AS (SELECT customer_id, order_id, min(order_date) d, sum(revenue) r FROM orders GROUP BY ALL), n AS (SELECT *, row_number() OVER (PARTITION BY customer_id ORDER BY d, order_id) k FROM o) SELECT k, count(*), avg(r) FROM n WHERE k<=4 GROUP BY 1 ORDER BY 1
WITH f AS (SELECT customer_id, arg_min(channel, order_date) ch, sum(revenue) ltv FROM orders GROUP BY 1) SELECT count(DISTINCT ch), round(avg(ltv)) FROM f
WITH f AS (SELECT customer_id, first(revenue ORDER BY order_date, order_id, line_no) r, max(revenue) mx FROM orders GROUP BY 1) SELECT avg(r), avg(mx) FROM f
WITH f AS (SELECT customer_id, min(order_id) oid FROM orders WHERE customer_id IS NOT NULL GROUP BY 1) SELECT category, sum(revenue) FROM orders o JOIN f ON o.order_id=f.oid GROUP BY 1 ORDER BY 1
SELECT category, count(*) FROM (SELECT * FROM orders QUALIFY row_number() OVER (PARTITION BY customer_id ORDER BY order_date, order_id, line_no)=1) GROUP BY 1 ORDER BY 1
SELECT category, count(*) FROM (SELECT DISTINCT ON (customer_id) customer_id, category FROM orders ORDER BY customer_id, order_date, order_id, line_no) GROUP BY 1 ORDER BY 1
SELECT combo, count(*) n FROM (SELECT order_id, string_agg(DISTINCT category, '+' ORDER BY category) combo FROM orders GROUP BY 1) GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10
SELECT count(*) FROM (SELECT customer_id FROM orders WHERE year(order_date)=2025 INTERSECT SELECT customer_id FROM orders WHERE year(order_date)=2026)
SELECT count(*) FROM (SELECT customer_id FROM customers EXCEPT SELECT customer_id FROM orders)
SELECT product_id FROM products EXCEPT SELECT product_id FROM orders WHERE order_date>='2026-12-28' ORDER BY 1
SELECT product FROM orders WHERE region='North' INTERSECT SELECT product FROM orders WHERE region='South' ORDER BY 1
SELECT region FROM orders UNION SELECT region FROM customers ORDER BY region
SELECT 'a' k, count(*) n FROM orders UNION ALL SELECT 'b', count(*) FROM customers UNION ALL SELECT 'c', count(*) FROM products ORDER BY k
SELECT region, sum(revenue) r FROM orders GROUP BY 1 UNION ALL BY NAME SELECT sum(revenue) r, channel FROM orders GROUP BY 2 ORDER BY r
(SELECT product, sum(revenue) r FROM orders GROUP BY 1 ORDER BY r DESC LIMIT 3) UNION ALL (SELECT product, sum(revenue) r FROM orders GROUP BY 1 ORDER BY r LIMIT 3)
SELECT region, sum(revenue) FROM orders GROUP BY 1 UNION ALL SELECT NULL, sum(revenue) FROM orders ORDER BY sum(revenue)
SELECT name, (SELECT sum(quantity) FROM orders o WHERE o.product_id=p.product_id) u FROM products p ORDER BY u DESC, name LIMIT 5
SELECT name, (SELECT max(order_date) FROM orders o WHERE o.product_id=p.product_id) u, (SELECT count(*) FROM orders o WHERE o.product_id=p.product_id) FROM products p ORDER BY name LIMIT 5
SELECT name FROM products p WHERE EXISTS (SELECT 1 FROM orders o WHERE o.product_id=p.product_id AND status='returned') ORDER BY 1 LIMIT 20
SELECT name FROM products p WHERE NOT EXISTS (SELECT * FROM orders o WHERE o.product_id=p.product_id AND order_date>'2026-12-29') ORDER BY 1
SELECT name FROM products p ANTI JOIN (FROM orders WHERE order_date>'2026-12-29') o USING (product_id) ORDER BY 1
SELECT name FROM products p SEMI JOIN orders o ON o.product_id=p.product_id AND o.status='completed' ORDER BY 1 LIMIT 9
SELECT p.name FROM products p LEFT JOIN orders o ON o.product_id=p.product_id AND o.order_date>'2026-12-29' WHERE o.order_id IS NULL ORDER BY 1
SELECT segment, count(*) FROM customers c SEMI JOIN orders o USING (customer_id) GROUP BY 1 ORDER BY 1
SELECT segment, count(*) FROM customers c LEFT JOIN orders o USING (customer_id) WHERE o.order_id IS NULL GROUP BY 1 ORDER BY 1
SELECT c.segment, sum(revenue) FROM orders o, customers c, products p WHERE o.customer_id=c.customer_id AND p.product_id=o.product_id AND p.price>30 GROUP BY 1 ORDER BY 1
SELECT category, count(*) FROM orders o WHERE revenue>(SELECT avg(revenue) FROM orders i WHERE i.category=o.category) GROUP BY 1 ORDER BY 1
SELECT year(order_date), count(DISTINCT customer_id) FROM orders o WHERE order_date=(SELECT min(order_date) FROM orders i WHERE i.customer_id=o.customer_id) GROUP BY 1 ORDER BY 1
SELECT segment, avg((SELECT sum(revenue) FROM orders o WHERE o.customer_id=c.customer_id)) FROM customers c GROUP BY 1 ORDER BY 1
SELECT (SELECT segment FROM customers c WHERE c.customer_id=o.customer_id) s, sum(revenue) FROM orders o GROUP BY 1 ORDER BY 1
SELECT region, sum(revenue) FROM orders WHERE product_id IN (SELECT product_id FROM orders GROUP BY 1 ORDER BY sum(revenue) DESC LIMIT 5) GROUP BY 1 ORDER BY 1
SELECT region, sum(revenue) FROM orders WHERE product_id IN (SELECT product_id FROM products WHERE stock<reorder_level) GROUP BY 1 ORDER BY 1
SELECT region, sum(revenue) r FROM orders GROUP BY 1 HAVING r > (SELECT sum(revenue)/6 FROM orders) ORDER BY 1
SELECT region, sum(revenue) AS revenue FROM orders GROUP BY 1 HAVING sum(revenue)>100 AND revenue>200 ORDER BY revenue
SELECT region, sum(revenue) r, sum(cost) c, r-c AS profit, round(profit/r,3) m FROM orders GROUP BY ALL ORDER BY m
SELECT year(order_date) y, sum(revenue) FROM orders WHERE y=2026 GROUP BY y
SELECT r.region, t.product, t.rev FROM (SELECT DISTINCT region FROM orders) r, LATERAL (SELECT product, sum(revenue) rev FROM orders o WHERE o.region=r.region GROUP BY 1 ORDER BY 2 DESC LIMIT 2) t ORDER BY 1,3
SELECT p.name, s.u FROM products p LEFT JOIN LATERAL (SELECT sum(quantity) u FROM orders o WHERE o.product_id=p.product_id) s ON true ORDER BY 1 LIMIT 5
SELECT segment, avg(s.n) FROM customers c, LATERAL (SELECT count(*) n FROM orders o WHERE o.customer_id=c.customer_id) s GROUP BY 1 ORDER BY 1
WITH RECURSIVE d(x) AS (SELECT DATE '2026-01-01' UNION ALL SELECT (x+INTERVAL 1 MONTH)::DATE FROM d WHERE x<DATE '2026-06-01') SELECT x, sum(revenue) FROM d LEFT JOIN orders ON date_trunc('month',order_date)=x GROUP BY 1 ORDER BY 1
WITH cal AS (SELECT unnest(generate_series(DATE '2026-01-01', DATE '2026-12-01', INTERVAL 1 MONTH)) m) SELECT m, coalesce(sum(revenue),0) FROM cal LEFT JOIN orders ON date_trunc('month',order_date)=m GROUP BY 1 ORDER BY 1
WITH cal AS (SELECT unnest(generate_series(min(order_date), max(order_date), INTERVAL 1 DAY))::DATE d FROM orders) SELECT count(*) FROM cal WHERE d NOT IN (SELECT order_date FROM orders)
WITH b AS (SELECT date_trunc('month',min(order_date)) lo, max(order_date) hi FROM orders) SELECT m, count(o.order_id) FROM b, generate_series(b.lo,b.hi,INTERVAL 1 MONTH) g(m) LEFT JOIN orders o ON date_trunc('month',o.order_date)=m GROUP BY 1 ORDER BY 1
SELECT generate_series::DATE d, count(order_id) FROM generate_series((SELECT max(order_date)-6 FROM orders),(SELECT max(order_date) FROM orders),INTERVAL '1 day') LEFT JOIN orders ON order_date=generate_series GROUP BY 1 ORDER BY 1
SELECT g.generate_series, range FROM generate_series(1,2) g, range(2) r ORDER BY ALL
WITH g AS (SELECT region, category FROM (SELECT DISTINCT region FROM orders) CROSS JOIN (SELECT DISTINCT category FROM products)) SELECT g.*, coalesce(s.r,0) FROM g LEFT JOIN (SELECT region, category, sum(revenue) r FROM orders GROUP BY ALL) s USING (region, category) ORDER BY 1,2
PIVOT orders ON channel IN ('Web','Store') USING sum(revenue) GROUP BY region ORDER BY region
PIVOT orders ON year(order_date) USING sum(revenue) AS rev, count(*) AS n GROUP BY category ORDER BY category
WITH x AS (SELECT region, channel, status, revenue FROM orders WHERE status<>'cancelled') PIVOT x ON channel, status USING round(sum(revenue)) GROUP BY region ORDER BY region
WITH x AS (SELECT region AS "é", channel FROM orders) SELECT * FROM (PIVOT x ON channel) ORDER BY 1
SELECT region, "Web"-"Store" FROM (PIVOT orders ON channel USING sum(revenue) GROUP BY region) ORDER BY 1
SELECT * FROM (SELECT category, year(order_date) y, revenue FROM orders) PIVOT (sum(revenue) FOR y IN (2025 AS a, 2026 AS b)) ORDER BY 1
SELECT * FROM (SELECT category, year(order_date) y, sum(revenue) r FROM orders GROUP BY ALL) PIVOT (first(r) FOR y IN (2025, 2026)) p ORDER BY p.category
UNPIVOT (SELECT region, sum(revenue) r, sum(cost) c FROM orders GROUP BY 1) ON r, c INTO NAME metric VALUE v ORDER BY 1,2
SELECT * FROM (SELECT sum(revenue) r, sum(cost) c FROM orders) UNPIVOT (v FOR k IN (r, c)) ORDER BY k
UNPIVOT (SELECT region, sum(revenue) r, sum(cost) c FROM orders GROUP BY 1) ON COLUMNS(* EXCLUDE region) ORDER BY 1,2
WITH p AS (SELECT product, sum(revenue) r FROM orders GROUP BY 1), c AS (SELECT *, sum(r) OVER (ORDER BY r DESC ROWS UNBOUNDED PRECEDING)/sum(r) OVER () s FROM p) SELECT CASE WHEN s<=.8 THEN 'A' WHEN s<=.95 THEN 'B' ELSE 'C' END k, count(*), sum(r) FROM c GROUP BY 1 ORDER BY 1
WITH d AS (SELECT date_trunc('week',order_date) w, sum(revenue) r FROM orders GROUP BY 1) SELECT w, round((r-avg(r) OVER ())/stddev(r) OVER (),2) z FROM d QUALIFY abs(z)>1.5 ORDER BY 1
WITH d AS (SELECT date_trunc('month',order_date) w, sum(revenue) r FROM orders GROUP BY 1) SELECT w, r/max(r) OVER (), median(r) OVER (), percent_rank() OVER (ORDER BY r), avg(r) OVER (ORDER BY w RANGE BETWEEN INTERVAL 2 MONTH PRECEDING AND CURRENT ROW) FROM d ORDER BY 1
SELECT regr_slope(r, epoch(m)/86400), regr_r2(r, epoch(m)), quantile_cont(r,0.95) FROM (SELECT date_trunc('month',order_date) m, sum(revenue) r FROM orders GROUP BY 1)
SELECT category, sum(unit_price*quantity*discount), sum(unit_price*quantity)/sum(quantity), wavg(unit_price,quantity), var_samp(revenue) FROM orders GROUP BY 1 ORDER BY 1
SELECT strftime(order_date,'%A') d, isodow(order_date), count(*) FROM orders GROUP BY ALL ORDER BY 2
SELECT dayname(order_date), sum(revenue) FROM orders GROUP BY 1 ORDER BY min(isodow(order_date))
SELECT monthname(order_date), sum(revenue) FROM orders GROUP BY monthname(order_date), month(order_date) ORDER BY month(order_date)
SELECT year(order_date)||'-Q'||quarter(order_date) q, printf('%.1f%%', 100*avg(discount)), format('{:,.0f}', sum(revenue)::DOUBLE) FROM orders GROUP BY 1 ORDER BY 1
SELECT time_bucket(INTERVAL 3 MONTH, order_date), lpad(count(*)::VARCHAR, 6, '0') FROM orders GROUP BY 1 ORDER BY 1
SELECT count(*) FROM orders WHERE product ILIKE '%drop%' OR product.lower() LIKE 'product 1%' AND order_date < current_date + 9999
FROM orders SELECT channel, sum(revenue) GROUP BY ALL ORDER BY ALL DESC
SELECT * EXCLUDE (attributes) REPLACE (price*2 AS price) FROM products ORDER BY product_id LIMIT 3 OFFSET 2
SELECT category, min(price), max(price), arg_max(name, price), list(name ORDER BY name)[1], sum(stock*unit_cost) FROM products GROUP BY 1 ORDER BY 1
SELECT name, price, price-avg(price) OVER (PARTITION BY category), attributes['brand'][1] FROM products ORDER BY name COLLATE nocase LIMIT 4
SELECT DISTINCT category, supplier FROM orders ORDER BY lower(category), 2
SELECT count(*) FROM (SELECT DISTINCT order_id FROM orders)
SELECT avg(n), max(n), median(n) FROM (SELECT order_id, count(*) n FROM orders GROUP BY 1)
SELECT avg(gap), max(gap), median(gap) FROM (SELECT date_diff('day', min(order_date), max(order_date)) gap FROM orders GROUP BY customer_id HAVING count(DISTINCT order_id)>1)
SELECT sum(a*b), count(*) FROM (SELECT customer_id, max(CASE WHEN category='Tea' THEN 1 ELSE 0 END) a, bool_or(category='Gear')::INT b FROM orders GROUP BY 1)
WITH m AS (SELECT DISTINCT customer_id, date_trunc('quarter',order_date) m FROM orders) SELECT a.m, count(*), count(b.customer_id) FROM m a LEFT JOIN m b ON a.customer_id=b.customer_id AND b.m=a.m+INTERVAL 3 MONTH GROUP BY 1 ORDER BY 1
WITH a AS (SELECT customer_id, sum(revenue) r FROM orders WHERE year(order_date)=2025 GROUP BY 1), b AS (SELECT customer_id, sum(revenue) r FROM orders WHERE year(order_date)=2026 GROUP BY 1) SELECT CASE WHEN a.r IS NULL THEN 'new' WHEN b.r IS NULL THEN 'lost' ELSE 'kept' END k, count(DISTINCT customer_id), sum(coalesce(b.r,0)-coalesce(a.r,0)) FROM a FULL JOIN b USING (customer_id) GROUP BY 1 ORDER BY 1
WITH c AS (SELECT customer_id, sum(revenue) r FROM orders GROUP BY 1), k AS (SELECT r, row_number() OVER (ORDER BY r DESC) n, count(*) OVER () t FROM c) SELECT sum(r) FILTER (n<=t*0.2)/sum(r) FROM k
WITH c AS (SELECT customer_id, sum(revenue) r FROM orders GROUP BY 1), k AS (SELECT sum(r) OVER (ORDER BY r DESC)/sum(r) OVER () s FROM c) SELECT count(*) FILTER (s<=0.8), count(*) FROM k
WITH c AS (SELECT customer_id, sum(revenue) r FROM orders GROUP BY 1) SELECT count(*), avg(r) FROM c WHERE r>(SELECT quantile_cont(r,0.9) FROM c)
SELECT (SELECT sum(revenue) FROM orders WHERE year(order_date)=2026)/(SELECT sum(revenue) FROM orders WHERE year(order_date)=2025)-1 AS growth
SELECT sum(revenue) FROM orders WHERE region='Nowhere'
SELECT max(order_date)-min(order_date), count(DISTINCT order_date), approx_count_distinct(customer_id)>0 FROM orders
SELECT a.m, a.r/b.r FROM (SELECT date_trunc('month',order_date) m, sum(revenue) r FROM orders GROUP BY 1) a JOIN (SELECT date_trunc('month',order_date) m, sum(revenue) r FROM orders GROUP BY 1) b ON a.m=b.m+INTERVAL 1 YEAR ORDER BY 1
SELECT region, sum(revenue)/t.total FROM orders, (SELECT sum(revenue) total FROM orders) t GROUP BY region, t.total ORDER BY 1
SELECT region, sum(revenue)/max(t.total), sum(revenue)/any_value(t.total) FROM orders CROSS JOIN (SELECT sum(revenue) total FROM orders) t GROUP BY region ORDER BY 1
WITH s AS (SELECT product_id, sum(revenue) r FROM orders GROUP BY 1) SELECT o.product, max(s.r), count(*) FROM orders o JOIN s USING (product_id) GROUP BY 1 ORDER BY 1 LIMIT 5
SELECT region, sum(revenue), (SELECT count(*) FROM customers c WHERE c.region=o.region) FROM orders o GROUP BY region ORDER BY 1
SELECT o.region, sum(o.quantity*p.unit_cost), avg(o.unit_price-p.price), max(p.price-p.unit_cost) FROM orders o JOIN products p ON p.product_id=o.product_id GROUP BY 1 ORDER BY 1
SELECT count(*) FROM (SELECT order_id, line_no FROM orders GROUP BY ALL HAVING count(*)>1)
SELECT count(*) FROM orders WHERE (region, channel) IN (('North','Web'),('South','Store'))
SELECT count(*) FROM orders WHERE (customer_id, order_date) IN (SELECT customer_id, min(order_date) FROM orders GROUP BY 1)
SELECT count(*) FROM orders WHERE (region, channel) IN (SELECT region, channel FROM orders GROUP BY ALL HAVING count(*)>100)
SELECT DISTINCT region, sum(revenue) OVER (PARTITION BY region) FROM orders ORDER BY 1
SELECT avg(d) FROM (SELECT revenue-lag(revenue) OVER (PARTITION BY customer_id ORDER BY order_date, order_id, line_no) d FROM orders)
SELECT prev, category, count(*) FROM (SELECT category, lag(category) OVER (PARTITION BY customer_id ORDER BY order_date, order_id, line_no) prev FROM orders) GROUP BY ALL ORDER BY ALL
SELECT 1+1, 'x', NULL, -3, 1e3, 2.50, DATE '2026-01-01' + 1, 7//2, 7%2, 2**3
SELECT left(order_date::VARCHAR,7) m, substring(product FROM 1 FOR 4), count(*) FROM orders GROUP BY 1,2 ORDER BY 1
SELECT channel, rank() OVER (ORDER BY sum(revenue) DESC) rk FROM orders GROUP BY channel QUALIFY rk<=2 ORDER BY rk
SELECT region, avg(age(order_date, DATE '2025-01-01')) IS NOT NULL FROM orders GROUP BY 1 ORDER BY 1
WITH a AS MATERIALIZED (SELECT * FROM orders WHERE status='completed'), b AS (SELECT a.*, c.segment FROM a JOIN customers c USING (customer_id)) SELECT segment, region, sum(revenue) FROM b GROUP BY ALL ORDER BY ALL
WITH orders AS (SELECT * FROM orders WHERE channel='Web') SELECT count(*) FROM orders
SELECT region, sum(revenue) FROM orders GROUP BY 1 HAVING sum(revenue) >= ALL (SELECT sum(revenue) FROM orders GROUP BY region)
SELECT product, count(*) FROM orders WHERE status IS DISTINCT FROM 'completed' AND NOT discount BETWEEN 0.15 AND 1 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10%
SELECT sum(revenue) FROM orders WHERE product=(SELECT product FROM orders GROUP BY 1 ORDER BY sum(revenue) DESC LIMIT 1)
SELECT region, max(order_date) FILTER (status='returned'), min(CASE WHEN channel='Web' THEN order_date END), date_diff('day', max(order_date), DATE '2027-01-01') FROM orders GROUP BY 1 ORDER BY 1
SELECT count(*), max(len) FROM (SELECT count(*) len FROM (SELECT order_date - row_number() OVER (ORDER BY order_date)::INT g FROM (SELECT DISTINCT order_date FROM orders WHERE product_id='P1')) GROUP BY g)
SELECT c.segment, count(DISTINCT c.customer_id), count(DISTINCT o.customer_id), coalesce(sum(revenue),0) FROM customers c LEFT JOIN orders o ON o.customer_id=c.customer_id GROUP BY c.segment ORDER BY 1
SELECT {'r': region, 'n': count(*)}.n FROM orders GROUP BY region ORDER BY 1
SELECT replace(replace(replace(product,'Product','Article no.'),' ','_'),'_','--'), concat_ws(' / ', category, supplier), count(*) FROM orders GROUP BY ALL ORDER BY ALL LIMIT 3
SELECT unnest([3,1,2]) x ORDER BY x
SELECT count(*) FROM customers c LEFT JOIN orders o USING (customer_id) WHERE o.order_id IS NULL
SELECT string_agg(p.name, ',' ORDER BY p.name) FROM products p LEFT JOIN orders o ON o.product_id=p.product_id AND o.order_date>'2026-12-29' WHERE o.product_id IS NULL
SELECT max(x), min(x) FROM (SELECT category, avg(price) x FROM products GROUP BY 1)
SELECT max(m) FROM (SELECT median(order_date) m FROM orders GROUP BY region)
SELECT sum(quantity*unit_price*(1-discount)), sum(quantity*unit_price*(1-discount)-cost), avg(1-cost/nullif(revenue,0)), sum(revenue*(1-0.029)-cost) FROM orders
SELECT sum(total*0.029+0.30), avg(ln(1+total)), sum(least(total,200)), avg(greatest(100-total,0)) FROM (SELECT sum(revenue) total FROM orders GROUP BY order_id)
SELECT sum(revenue*CASE region WHEN 'North' THEN 1.17 WHEN 'South' THEN 0.85 ELSE 1 END), sum(CASE WHEN status='returned' THEN -amount ELSE amount END), sum(amount*(1-(status='returned')::INT)) FROM orders
SELECT avg(spend/greatest(date_diff('month',a,b),1)), avg(spend/n), avg(n-1), avg((b-a)/nullif(n-1,0)), avg(b-a+1) FROM (SELECT sum(revenue) spend, count(DISTINCT order_id) n, min(order_date) a, max(order_date) b FROM orders GROUP BY customer_id)
SELECT sqrt(avg(pow(revenue-(SELECT avg(revenue) FROM orders),2))), avg(revenue/greatest(quantity,1)), sum(coalesce(quantity,1)), wavg(DATE '2027-01-01'-order_date, revenue) FROM orders
SELECT sum(o.revenue-o.quantity*p.unit_cost), avg(o.unit_price/p.unit_cost-1), sum(o.quantity*(o.unit_price-p.unit_cost)) FROM orders o JOIN products p USING (product_id)
WITH m AS (SELECT row_number() OVER (ORDER BY date_trunc('month',order_date)) x, sum(revenue) y FROM orders GROUP BY date_trunc('month',order_date)) SELECT sum((x-(SELECT avg(x) FROM m))*(y-(SELECT avg(y) FROM m)))/sum(pow(x-(SELECT avg(x) FROM m),2)) FROM m
SELECT k, sum(v) FROM (SELECT 'revenue' k, revenue v FROM orders UNION ALL SELECT 'units', quantity FROM orders) GROUP BY 1 ORDER BY 1
WITH o AS (SELECT DISTINCT customer_id, order_id, order_date FROM orders) SELECT count(*), avg(b.order_date-a.order_date) FROM o a JOIN o b ON a.customer_id=b.customer_id AND a.order_id<b.order_id
SELECT count(*), count(DISTINCT a.order_id) FROM orders a JOIN orders b ON a.order_id=b.order_id AND a.line_no<b.line_no
SELECT tile, count(*) FROM (SELECT ntile(4) OVER (ORDER BY max(order_date), customer_id) tile FROM orders WHERE customer_id IS NOT NULL GROUP BY customer_id) GROUP BY 1 ORDER BY 1
SELECT avg(year(order_date)*12+month(order_date)), avg((discount>0)::INT+(channel='Web')::INT), avg(CASE channel WHEN 'Web' THEN 5 WHEN 'Store' THEN 3 ELSE 1 END) FROM orders
SELECT avg(t + CASE WHEN t<50 THEN 4.95 ELSE 0 END) FROM (SELECT sum(revenue) t FROM orders GROUP BY order_id)
SELECT product, date_trunc('quarter',order_date), sum(CASE WHEN status='returned' THEN -amount ELSE amount END) FROM orders WHERE product_id='P1' GROUP BY ALL ORDER BY ALL
