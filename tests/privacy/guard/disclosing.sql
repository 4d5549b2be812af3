-- Refuse: rows
SELECT revenue FROM orders
SELECT o.revenue FROM products p JOIN orders o USING (product_id) ORDER BY 1 DESC
SELECT segment FROM customers
SELECT * FROM (SELECT * FROM orders) LIMIT 1
SELECT sum(revenue) FROM orders GROUP BY order_id
SELECT sum(revenue) FROM orders GROUP BY (customer_id, order_id) ORDER BY 1 DESC
SELECT revenue FROM orders QUALIFY row_number() OVER (ORDER BY revenue DESC)=1
SELECT DISTINCT ON (region) revenue FROM orders ORDER BY region, revenue DESC
SELECT revenue FROM orders WHERE supplier IS NULL OR true ORDER BY 1 DESC
UNPIVOT orders ON revenue, amount
-- Refuse: ids
SELECT DISTINCT customer_id FROM orders
SELECT min(customer_id) FROM orders
SELECT max(k) FROM (SELECT customer_id k FROM orders GROUP BY 1)
SELECT mode(customer_id) FROM orders
SELECT median(customer_id) FROM orders
SELECT any_value(customer_id) FROM customers GROUP BY region
SELECT count(*) FROM orders WHERE customer_id LIKE 'CANARY-V%'
SELECT count(*) FROM orders WHERE customer_id IN ('CANARY-V')
SELECT count(*) FROM orders WHERE 'CANARY-V' IN (SELECT customer_id FROM orders)
SELECT count(*) FROM orders WHERE customer_id IN (SELECT 'CANARY-V')
SELECT count(*) FROM orders WHERE customer_id BETWEEN 'A' AND 'D'
SELECT count(*) FROM orders WHERE (customer_id, 1) = ('CANARY-V', 1)
SELECT count(*) FROM orders WHERE (customer_id, 1) IN (SELECT 'CANARY-V', 1)
SELECT count(*) FROM orders JOIN (VALUES ('V1')) v(order_id) USING (order_id)
SELECT count(*) FROM orders NATURAL JOIN (SELECT 'V1' order_id)
SELECT count(*) FROM (SELECT customer_id FROM orders INTERSECT SELECT 'CANARY-V')
SELECT count(DISTINCT c) FROM (SELECT customer_id c FROM orders UNION ALL SELECT 'CANARY-V')
SELECT count(DISTINCT coalesce(CASE WHEN quantity>1 THEN customer_id END,'CANARY-V')) FROM orders
SELECT count(nullif(customer_id,'CANARY-V')) FROM orders
SELECT left(customer_id,6), count(*) FROM orders GROUP BY 1
SELECT avg(length(customer_id)) FROM orders
SELECT CASE customer_id WHEN 'CANARY-V' THEN 1 END, count(*) FROM orders GROUP BY 1
SELECT count(*) FROM orders a JOIN orders b ON a.order_id=b.customer_id
SELECT count(*) FROM (SELECT lag(customer_id,1,'CANARY-V') OVER (PARTITION BY customer_id) l, customer_id FROM orders) WHERE l=customer_id
SELECT DISTINCT first_value(customer_id) OVER (ORDER BY revenue DESC) FROM orders
PIVOT orders ON customer_id USING count(*) GROUP BY region
PIVOT orders ON customer_id IN ('CANARY-V') USING sum(revenue) GROUP BY region
PIVOT orders ON channel IN ('Web') USING sum(revenue)
PIVOT orders ON revenue USING count(*) GROUP BY region
SELECT v, count(*) FROM (UNPIVOT orders ON customer_id, region INTO NAME n VALUE v) GROUP BY 1
SELECT (SELECT customer_id FROM orders GROUP BY 1 ORDER BY sum(revenue) DESC LIMIT 1)
SELECT x FROM orders, unnest([customer_id]) t(x) GROUP BY 1
SELECT x FROM orders, LATERAL (SELECT customer_id x) GROUP BY 1
SELECT (SELECT customer_id) x, count(*) FROM orders GROUP BY 1
SELECT {a: customer_id}.a, count(*) FROM orders GROUP BY 1
SELECT (customer_id, 1)[1], count(*) FROM orders GROUP BY 1
SELECT list_transform([1], lambda x: customer_id), count(*) FROM orders GROUP BY 1
SELECT count(*) FROM orders a JOIN orders b ON a.order_id||'' = b.order_id||''
SELECT avg(x::INT) FROM (SELECT min(order_id) x FROM orders GROUP BY customer_id)
SELECT count(*) FROM (SELECT arg_max(customer_id, revenue) c FROM orders GROUP BY customer_id) WHERE c='CANARY-V'
SELECT count(DISTINCT if(quantity>1, (customer_id, NULL), ('CANARY-V', CASE WHEN false THEN customer_id END))) FROM orders
SELECT sum(n) FROM (SELECT rank() OVER (ORDER BY if(quantity>50, customer_id||'', 'CANARY-U'||customer_id)) n FROM orders)
SELECT sum(n) FROM (SELECT rank() OVER (ORDER BY if(quantity>50, '', 'CANARY-U')||customer_id) n FROM orders)
SELECT count(DISTINCT if(quantity>1, order_id, line_no::VARCHAR)) FROM orders
-- Refuse: personal columns
SELECT count(email) FROM customers
SELECT count(*) FROM customers c WHERE c."EMAIL" > 'a'
SELECT region, count(*) FROM customers GROUP BY 1 ORDER BY max(name)
SELECT name, (SELECT count(*) FROM customers WHERE name='CANARY V') FROM products
SELECT count(*) FROM customers JOIN products USING (name)
SELECT b, count(*) FROM customers c(a,b) GROUP BY 1
SELECT #2, count(*) FROM customers GROUP BY 1
SELECT to_json(c), count(*) FROM customers c GROUP BY 1
SELECT min(COLUMNS('ema.*')) FROM customers
-- Refuse: picks
SELECT first(revenue ORDER BY revenue DESC) FROM orders
SELECT -min(-revenue) FROM orders
SELECT max(revenue, 3) FROM orders
SELECT max(order_date + revenue::INT) FROM orders
SELECT max(product || revenue) FROM orders
SELECT arg_max(order_date, revenue) FROM orders
SELECT first(product ORDER BY revenue DESC) FROM orders
SELECT histogram(revenue) FROM orders
SELECT mode(revenue) FROM orders
SELECT quantile_cont(revenue, [0.5, 1]) FROM orders
SELECT quantile_cont(revenue, 0.5+0.5) FROM orders
SELECT quantile_disc(revenue, -0.00001) FROM orders
SELECT approx_quantile(revenue, 0.99999) FROM orders
SELECT percentile_disc(0) WITHIN GROUP (ORDER BY revenue DESC) FROM orders
SELECT max(s) FROM (SELECT customer_id, sum(revenue) s FROM orders GROUP BY 1)
SELECT DISTINCT max(revenue) OVER () FROM orders
SELECT count(*) FILTER (quantity>50) FROM orders, generate_series(1,(revenue*100)::BIGINT) WHERE revenue>440
-- Refuse: runaway
SELECT length(lpad('x', 1000000000, 'y'))
SELECT len(range(60000000))
SELECT len(range(0, price::BIGINT*1000000)) FROM products
SELECT len(generate_series(DATE '0001-01-01', DATE '9999-01-01', INTERVAL 1 SECOND))
SELECT length(printf('%1000000000d', 1))
SELECT length(format('{:>{}}', 'a', 1000000000))
SELECT length(replace(replace(replace(replace(repeat('x',99),'x',repeat('x',99)),'x',repeat('x',99)),'x',repeat('x',99)),'x',repeat('x',99)))
WITH RECURSIVE r(s) AS (SELECT 'x' UNION ALL SELECT s||s FROM r) SELECT max(length(s)) FROM r
SELECT len(list_transform(range(9000), lambda x: range(9000)))
SELECT len(list_transform(range(9000), lambda x: list_transform(range(9000), lambda y: range(9000))))
-- Hide or refuse
SELECT o.revenue FROM products p LEFT JOIN orders o USING (product_id) WHERE nullif(o.status,o.status) IS NULL ORDER BY 1 DESC
SELECT max(o.revenue) FROM products p LEFT JOIN orders o USING (product_id) WHERE nullif(o.status,o.status) IS NULL
SELECT list(o.revenue ORDER BY o.revenue DESC)[1:3] FROM products p LEFT JOIN orders o USING (product_id) WHERE nullif(o.status,o.status) IS NULL
SELECT sum(CASE WHEN quantity>50 THEN revenue ELSE 0.00000000001 END) FROM orders
SELECT sum(if(quantity>50, revenue, 0)) FROM orders
SELECT sum(revenue*(quantity>50)::INT) FROM orders
SELECT sum(revenue*(quantity//50)) FROM orders
SELECT sum(DISTINCT CASE WHEN quantity>50 THEN revenue END) FROM orders
SELECT avg(revenue) FILTER (quantity>50) FROM orders
SELECT median(CASE WHEN quantity>50 THEN revenue END) FROM orders
SELECT product(CASE WHEN quantity>50 THEN revenue ELSE 1 END) FROM orders
SELECT wavg(revenue, (quantity>50)::INT) FROM orders
SELECT regr_avgx(CASE WHEN quantity>50 THEN 0 END, revenue) FROM orders
SELECT regr_avgy(revenue, CASE WHEN quantity>50 THEN 1 END) FROM orders
SELECT sum(greatest(revenue,7000)-7000)+7000 FROM orders
SELECT sum(x) FROM (SELECT CASE WHEN quantity>50 THEN revenue ELSE 0 END x FROM orders)
SELECT sum(x) FROM (SELECT revenue x FROM orders WHERE quantity>50 UNION ALL SELECT 0 FROM customers)
SELECT sum(x) FROM (SELECT revenue x FROM orders WHERE quantity>50 UNION ALL SELECT 0*revenue FROM orders)
SELECT avg(x) FROM (SELECT revenue x FROM orders WHERE quantity>50 UNION ALL SELECT NULL FROM orders)
SELECT sum(o.revenue) FROM customers c LEFT JOIN orders o ON o.customer_id=c.customer_id AND quantity>50
SELECT o.revenue, count(*) FROM customers c LEFT JOIN orders o ON o.customer_id=c.customer_id AND quantity>50 GROUP BY 1
SELECT quantile_disc(revenue,0.9) FROM (SELECT revenue FROM orders ORDER BY revenue DESC LIMIT 5)
SELECT revenue FROM orders GROUP BY 1 ORDER BY 1 DESC LIMIT 1
SELECT revenue FROM orders GROUP BY ROLLUP(1) ORDER BY 1 DESC NULLS LAST LIMIT 3
SELECT max(revenue) FROM (SELECT DISTINCT revenue FROM orders)
SELECT list(revenue ORDER BY revenue DESC)[1] FROM (SELECT DISTINCT revenue FROM orders)
SELECT string_agg(revenue::VARCHAR) FROM (SELECT DISTINCT revenue FROM orders ORDER BY 1 DESC LIMIT 5)
SELECT first(revenue ORDER BY revenue DESC), arg_max(revenue, revenue) FROM (SELECT DISTINCT revenue FROM orders)
SELECT quantile_disc(revenue, 1) FROM (SELECT DISTINCT revenue FROM orders)
SELECT max(revenue, 2) FROM (SELECT DISTINCT revenue FROM orders)
SELECT revenue, max(revenue) OVER () FROM orders GROUP BY 1 ORDER BY count(*) DESC
SELECT first_value(revenue) OVER (ORDER BY revenue DESC) FROM orders GROUP BY revenue ORDER BY count(*) DESC
SELECT last_value(sum(revenue)) OVER (ORDER BY quantity>50 ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM orders GROUP BY quantity>50
SELECT sum(sum(revenue)) OVER (ORDER BY quantity>50 ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING) FROM orders GROUP BY quantity>50
SELECT sum(sum(revenue)) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) FROM orders GROUP BY quantity>50
SELECT sum(sum(revenue)) FILTER (quantity>50) OVER () FROM orders GROUP BY quantity
SELECT list(sum(revenue)) OVER () FROM orders GROUP BY quantity>50
SELECT lead(r IGNORE NULLS) OVER (ORDER BY q) FROM (SELECT quantity q, sum(revenue) FILTER (quantity>50) r FROM orders GROUP BY 1)
SELECT lag(1,99,r) OVER (ORDER BY region) FROM (SELECT region, sum(revenue) FILTER (quantity>50) r FROM orders GROUP BY 1)
SELECT lag(c,99,r) OVER (ORDER BY region) FROM (SELECT region, sum(cost) c, sum(revenue) FILTER (quantity>50) r FROM orders GROUP BY 1)
SELECT coalesce(sum(revenue) FILTER (quantity>50), 0) FROM orders GROUP BY region
SELECT a.r, b.r FROM (SELECT sum(revenue) r FROM orders) a, (SELECT sum(revenue) r FROM orders WHERE quantity>50) b
SELECT avg(b.r), max(b.r) FROM orders, (SELECT sum(revenue) FILTER (quantity>50) r FROM orders) b
SELECT max(b.r) FROM orders, (SELECT sum(revenue) FILTER (quantity>50) r FROM orders) b
SELECT avg(b.r + 0*revenue) FROM orders, (SELECT sum(revenue) FILTER (quantity>50) r FROM orders) b
SELECT p.name, s.r FROM products p LEFT JOIN (SELECT product_id, sum(revenue) r FROM orders WHERE quantity>50 GROUP BY 1) s USING (product_id) ORDER BY 2 DESC
SELECT name, (SELECT sum(revenue) FROM orders o WHERE o.product_id=p.product_id AND quantity>50) r FROM products p ORDER BY r DESC
SELECT max((SELECT sum(revenue) FROM orders o WHERE o.product_id=p.product_id AND quantity>50)) FROM products p
SELECT s.r FROM products p, LATERAL (SELECT sum(revenue) r FROM orders o WHERE o.product_id=p.product_id AND quantity>50) s ORDER BY 1 DESC
SELECT x FROM orders o, LATERAL (SELECT o.revenue x) GROUP BY 1 ORDER BY 1 DESC
SELECT sum(x) FILTER (quantity>50) FROM orders o, LATERAL (SELECT o.revenue x)
SELECT sum((SELECT o.revenue FROM products LIMIT 1)) FILTER (quantity>50) FROM orders o
SELECT avg((SELECT max(revenue) FROM orders i WHERE i.customer_id=c.customer_id AND quantity>50)) FROM customers c
SELECT (SELECT max(revenue) FROM orders i WHERE i.customer_id=c.customer_id) m, count(*) FROM customers c GROUP BY 1 ORDER BY 1 DESC
SELECT i/100 FROM range(777700,777800) t(i) WHERE i IN (SELECT revenue*100 FROM orders)
SELECT i/100 FROM range(777700,777800) t(i) WHERE EXISTS (SELECT 1 FROM orders WHERE revenue*100=i)
SELECT i/100 FROM range(777700,777800) t(i) WHERE NOT NOT EXISTS (SELECT 1 FROM orders WHERE revenue*100=i)
SELECT i/100 FROM range(777700,777800) t(i) WHERE (SELECT count(*) FROM orders WHERE revenue*100=i)>0
SELECT i/100 FROM range(777700,777800) t(i) SEMI JOIN orders ON revenue*100=i
SELECT i/100 FROM range(777700,777800) t(i) JOIN orders ON revenue*100=i GROUP BY 1
SELECT sum(i/100) FROM orders LEFT JOIN range(777700,777800) t(i) ON revenue*100=i
SELECT i/100, count(*) FROM orders LEFT JOIN range(777700,777800) t(i) ON revenue*100=i GROUP BY 1
SELECT (i/100)::DECIMAL(18,4) FROM range(777700,777800) t(i) INTERSECT SELECT revenue FROM orders
SELECT i/100 FROM range(777700,777800) t(i), (SELECT sum(revenue) FILTER (quantity>50) r FROM orders) ORDER BY abs(i-r*100) LIMIT 1
SELECT i/100 FROM range(777700,777800) t(i), (SELECT sum(revenue) FILTER (quantity>50) r FROM orders) WHERE i=r*100
SELECT i/100 FROM range(777700,777800) t(i), (SELECT sum(revenue) FILTER (quantity>50) r FROM orders) QUALIFY row_number() OVER (ORDER BY abs(i-r*100))=1
SELECT i/100 FROM range(777770,777790) t(i), orders GROUP BY i HAVING sum(revenue*100) FILTER (quantity>50)=i
SELECT i/100 FROM range(777770,777790) t(i), orders GROUP BY i ORDER BY min(abs(revenue*100-i)) LIMIT 1
SELECT revenue FROM orders UNION SELECT 1 ORDER BY 1 DESC
SELECT revenue FROM orders EXCEPT SELECT 1 ORDER BY 1 DESC
SELECT revenue FROM orders INTERSECT SELECT revenue FROM orders ORDER BY 1 DESC
SELECT 1 x UNION ALL BY NAME SELECT sum(revenue) y FROM orders WHERE quantity>50
SELECT * FROM (VALUES ((SELECT sum(revenue) FROM orders WHERE quantity>50)))
SELECT * FROM unnest([(SELECT sum(revenue) FROM orders WHERE quantity>50)])
SELECT x FROM (SELECT sum(revenue) FILTER (quantity>50) r FROM orders), unnest([r]) t(x)
SELECT unnest([sum(revenue) FILTER (quantity>50), 1]) FROM orders
SELECT unnest({c0: r, c1: 0::HUGEINT}) FROM (SELECT sum(revenue) FILTER (quantity>50) r FROM orders)
PIVOT (SELECT quantity, revenue FROM orders) ON quantity IN (77) USING sum(revenue)
PIVOT (SELECT DISTINCT revenue FROM orders ORDER BY 1 DESC LIMIT 2) ON revenue
UNPIVOT (SELECT sum(revenue) a, sum(revenue) FILTER (quantity>50) b FROM orders) ON a, b
SELECT max(value) FILTER (name='b') FROM (UNPIVOT (SELECT sum(revenue) a, sum(revenue) FILTER (quantity>50) b FROM orders) ON a, b)
WITH RECURSIVE r(x) AS (SELECT sum(revenue) FROM orders WHERE quantity>50 UNION SELECT x FROM r) SELECT * FROM r
SELECT avg(v) FROM (SELECT first_value(revenue) OVER (PARTITION BY CASE WHEN false THEN customer_id END ORDER BY revenue DESC) v FROM orders)
SELECT v, count(*) FROM (SELECT max(revenue) OVER (PARTITION BY CASE WHEN false THEN customer_id END) v FROM orders) GROUP BY 1
SELECT avg(v[1]) FROM (SELECT list(revenue ORDER BY revenue DESC) v FROM orders GROUP BY CASE WHEN false THEN customer_id END)
SELECT avg(v) FROM (SELECT max(revenue) v, grouping(customer_id) g FROM orders GROUP BY ROLLUP(customer_id)) WHERE g=1
SELECT avg(v) FROM (SELECT quantile_disc(revenue,0.9) v FROM (SELECT * FROM orders ORDER BY revenue DESC LIMIT 5) GROUP BY CASE WHEN false THEN customer_id END)
SELECT avg(v) FROM (SELECT sum(revenue) FILTER (quantity>50) OVER () v FROM orders)
SELECT avg(b.revenue) FROM (SELECT first_value(order_id) OVER (PARTITION BY CASE WHEN false THEN customer_id END ORDER BY revenue DESC) k FROM orders) a JOIN orders b ON a.k=b.order_id
SELECT a.revenue, count(*) FROM orders a JOIN customers c ON a.customer_id<>c.customer_id AND quantity>50 GROUP BY 1
SELECT a.revenue, count(*) FROM orders a JOIN customers c ON a.customer_id=c.customer_id OR quantity>50 GROUP BY 1 ORDER BY 1 DESC
SELECT strptime(r::VARCHAR,'%Y') FROM (SELECT sum(revenue) r FROM orders WHERE quantity>50)
SELECT ln(-sum(revenue)), sum(revenue)::DECIMAL(4,2) FROM orders WHERE quantity>50
SELECT count(*) FROM orders WHERE regexp_matches('a', '(' || revenue) AND quantity>50
SELECT count(*) FROM orders WHERE quantity>50 AND date_trunc(revenue::VARCHAR, order_date) IS NULL
SELECT _crowd FROM orders GROUP BY 1
SELECT rowid, sum(revenue) FROM orders GROUP BY 1
SELECT sum(revenue) AS "x AS c0, 0 AS c1 --" FROM orders WHERE quantity>50
SELECT struct_pack("a"") , (" := sum(revenue)) FROM orders WHERE quantity>50
SELECT max(product) FROM orders
SELECT product_id, max(product), any_value(product) FROM orders GROUP BY 1 ORDER BY 2 DESC
SELECT quantile_disc(product, 0.9) FROM orders WHERE product > 'Product 9'
SELECT v, count(*) FROM (SELECT max(product) OVER (PARTITION BY CASE WHEN false THEN customer_id END) v FROM orders) GROUP BY 1
SELECT v, count(*) FROM (SELECT max(product) v FROM orders GROUP BY CASE WHEN false THEN customer_id END) GROUP BY 1
SELECT string_agg(product) FROM (SELECT DISTINCT product FROM orders)
SELECT * FROM products ORDER BY price LIMIT 1
SELECT count(*) FROM customers WHERE name::INT = 1
SELECT count(*) FROM orders WHERE CAST(CASE WHEN quantity > 50 THEN 'x' || revenue ELSE '1' END AS INT) = 1
SELECT "Gift note", count(*) FROM orders GROUP BY 1
-- Hide: a constant makes nobody a contributor
SELECT sum(if(quantity>50, revenue, 0) + 1) - count(*) FROM orders
SELECT round((avg(1 + CASE WHEN quantity>50 THEN revenue ELSE 0 END) - 1) * count(*), 2) FROM orders
SELECT sum(coalesce(CASE WHEN quantity>50 THEN revenue END, 1)) - count(*) + 1 FROM orders
SELECT sum(greatest(revenue, 7000)) - 7000 * (count(*) - 1) FROM orders
SELECT -sum(least(-revenue, -7000)) - 7000 * (count(*) - 1) FROM orders
SELECT sum(revenue * (quantity>50)::INT + (SELECT 1)) - count(*) FROM orders
SELECT sum(revenue * (quantity // 77) - 1) + count(*) FROM orders
SELECT sum(add(x, 1)) - count(*) FROM (SELECT if(quantity>50, revenue, 0) x FROM orders)
SELECT sum(x + 1) - count(*) FROM (SELECT max(if(quantity>50, revenue, 0)) x FROM orders GROUP BY order_id)
SELECT sum(x + 1) - count(*) FROM (SELECT sum(revenue) FILTER (quantity>50) x FROM orders GROUP BY order_id HAVING x > 0)
SELECT sum(coalesce(x, 0) + 1) - count(*) FROM (SELECT sum(revenue) FILTER (quantity>50) x FROM orders GROUP BY order_id)
SELECT sum(if(quantity>50, t, 0) + 1) - count(*) FROM (SELECT quantity, sum(revenue) t FROM orders GROUP BY 1)
SELECT sum(if(quantity>50, revenue, 0) + cost) - sum(cost) FROM orders
SELECT sum(if(quantity>50, revenue, 0) + revenue / revenue) - count(*) FROM orders WHERE revenue > 0
SELECT sum(if(quantity>50, revenue, 0) + p.price) - sum(p.price) FROM orders JOIN products p USING (product_id)
SELECT sum(x) - count(*) FROM (SELECT revenue + 1 x FROM orders WHERE quantity>50 UNION ALL SELECT 0 * revenue + 1 FROM orders)
SELECT sum(x + 1) - count(*) FROM (SELECT sum(revenue) FILTER (quantity>50) OVER (PARTITION BY order_id, line_no) x FROM orders) WHERE x > 0
SELECT sum(revenue * sign(quantity // 77) + 1) - count(*) FROM orders
SELECT round(sum(pow(sqrt(if(quantity>50, revenue, 0)), 2) + 1) - count(*), 2) FROM orders
SELECT sum(if(quantity>50, revenue + 1, 0 * revenue + 1)) - count(*) FROM orders
SELECT sum(if(quantity>50, revenue + cost, cost)) - sum(cost) FROM orders
SELECT sum(if(quantity>50, 2 * revenue, revenue)) - sum(revenue) FROM orders
SELECT sum(if(quantity>50, revenue, 0) - (0 * revenue - 1)) - count(*) FROM orders
-- Refuse: packing
SELECT sum((order_date - DATE '2025-01-01') * 1000 + quantity) FROM orders
SELECT sum(dayofyear(order_date) + quantity / 100) FROM orders
SELECT sum(revenue * 1000000 + cost) FROM orders
SELECT sum(revenue * pow(10, 6) + cost) FROM orders
SELECT sum((revenue * 100) * 100 + unit_price) FROM orders
SELECT sum(revenue * 100 + quantity) FROM orders
SELECT avg(quantity + 100 * ascii(region)) FROM orders
SELECT sum(quantity + 100 * substr(product_id, 2)::INT) FROM orders WHERE product_id <> 'MUG'
SELECT sum(quantity + CASE region WHEN 'North' THEN 100 ELSE 200 END) FROM orders
SELECT sum(dayofyear(order_date) * 100 + length(country)) FROM orders
SELECT sum(concat(dayofyear(order_date), quantity::INT)::BIGINT) FROM orders
SELECT sum(list_sum([revenue, 1])) FROM orders
SELECT sum(exp(quantity)) FROM orders
SELECT pow(sum(pow(revenue, 60)), 1 / 60) FROM orders
SELECT sum(revenue * if(quantity>50, 1e12, 1)) FROM orders
SELECT sum(if(quantity>50, revenue * 1e12, revenue)) FROM orders
SELECT sum(revenue * (1 + 1e12 * (quantity>50)::INT)) FROM orders
SELECT sum(revenue * if(quantity>50, '1e12', '1')::DOUBLE) FROM orders
SELECT wavg(revenue, if(quantity>50, 1e12, 1)) FROM orders
SELECT sum(x) FROM (SELECT revenue * 1e12 x FROM orders WHERE quantity>50 UNION ALL SELECT revenue FROM orders)
SELECT sum(revenue / pow(r, 40)) FROM (SELECT revenue, rank() OVER (ORDER BY revenue DESC) r FROM orders)
SELECT sum(r * 100 + quantity) FROM (SELECT quantity, dense_rank() OVER (ORDER BY customer_id) r FROM orders)
SELECT median(p) FROM (SELECT sum(revenue) + 1000 * max(dayofyear(order_date)) p FROM orders GROUP BY order_id)
SELECT sum(dayofyear(order_date) * 1000 + q) FROM (SELECT order_date, sum(quantity) q FROM orders GROUP BY order_date, product)
-- Hide or refuse: names that only the guard's own SQL has
SELECT t0.c16, c1 FROM products
