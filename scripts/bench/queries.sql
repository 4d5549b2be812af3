-- What an agent asks about a shop, one query a line: totals, trends, rankings, customers, baskets and stock.
SELECT sum(revenue), count(DISTINCT order_id), count(DISTINCT customer_id) FROM orders
SELECT min(order_date), max(order_date), count(*) FROM orders
SELECT DISTINCT channel FROM orders ORDER BY 1
SELECT status, count(*), sum(amount) FROM orders GROUP BY 1 ORDER BY 2 DESC
SELECT date_trunc('month', order_date) AS month, sum(revenue) FROM orders GROUP BY 1 ORDER BY 1
SELECT date_trunc('quarter', order_date) AS quarter, channel, sum(revenue) FROM orders GROUP BY ALL ORDER BY ALL
SELECT order_date, sum(revenue) FROM orders WHERE order_date >= DATE '2026-12-01' GROUP BY 1 ORDER BY 1
SELECT dayname(order_date) AS weekday, sum(revenue), count(DISTINCT order_id) FROM orders GROUP BY 1 ORDER BY 2 DESC
SELECT supplier, sum(revenue) - sum(cost) AS profit, 1 - sum(cost) / sum(revenue) AS margin FROM orders GROUP BY 1 ORDER BY 2 DESC
SELECT product, sum(quantity) AS units, sum(revenue) FROM orders WHERE status = 'completed' GROUP BY 1 ORDER BY units DESC LIMIT 10
SELECT product, sum(revenue) AS revenue FROM orders WHERE year(order_date) = 2026 GROUP BY 1 ORDER BY 2 LIMIT 5
SELECT country, sum(revenue), 100 * sum(revenue) / sum(sum(revenue)) OVER () AS share FROM orders GROUP BY 1 ORDER BY 2 DESC
SELECT region, category, sum(revenue) FROM orders GROUP BY ALL ORDER BY ALL
SELECT channel, category, sum(revenue) FROM orders GROUP BY ROLLUP (channel, category) ORDER BY ALL
SELECT category, avg((status = 'returned')::INTEGER) AS return_rate FROM orders GROUP BY 1 ORDER BY 2 DESC
SELECT discount, count(*), avg(quantity) FROM orders GROUP BY 1 ORDER BY 1
SELECT channel, sum(revenue) / count(DISTINCT order_id) AS average_order FROM orders GROUP BY 1 ORDER BY 1
SELECT category, sum(revenue) FILTER (year(order_date) = 2025) AS before, sum(revenue) FILTER (year(order_date) = 2026) AS after FROM orders GROUP BY 1 ORDER BY 1
SELECT product, sum(CASE WHEN month(order_date) = 11 THEN revenue ELSE -revenue END) AS change FROM orders WHERE order_date BETWEEN DATE '2026-10-01' AND DATE '2026-11-30' GROUP BY 1 ORDER BY 2 LIMIT 5
WITH months AS (SELECT date_trunc('month', order_date) AS month, sum(revenue) AS revenue FROM orders GROUP BY 1) SELECT month, revenue / lag(revenue, 12) OVER (ORDER BY month) - 1 AS growth FROM months ORDER BY 1
WITH weeks AS (SELECT date_trunc('week', order_date) AS week, sum(quantity) AS units FROM orders WHERE category = 'Garden' GROUP BY 1) SELECT week, avg(units) OVER (ORDER BY week ROWS 3 PRECEDING) FROM weeks ORDER BY 1 DESC LIMIT 13
SELECT max(revenue), min(revenue), avg(revenue) FROM (SELECT order_date, sum(revenue) AS revenue FROM orders GROUP BY 1)
SELECT region, sum(revenue) FROM orders WHERE order_date > (SELECT max(order_date) - 28 FROM orders) GROUP BY 1 ORDER BY 1
SELECT region, product, sum(revenue) AS revenue FROM orders GROUP BY 1, 2 QUALIFY rank() OVER (PARTITION BY region ORDER BY sum(revenue) DESC) <= 3 ORDER BY 1, 3 DESC
PIVOT (SELECT category, channel, revenue FROM orders) ON channel IN ('Web', 'Store', 'Marketplace') USING sum(revenue) ORDER BY category
SELECT region, median(amount) FROM orders GROUP BY 1 ORDER BY 1
SELECT c.segment, sum(o.revenue), count(DISTINCT o.customer_id) FROM orders o JOIN customers c USING (customer_id) GROUP BY 1 ORDER BY 1
SELECT country, count(*) FROM customers GROUP BY 1 ORDER BY 2 DESC
SELECT avg((orders > 1)::INTEGER) AS repeat_rate FROM (SELECT customer_id, count(DISTINCT order_id) AS orders FROM orders GROUP BY 1)
SELECT date_trunc('quarter', first_day) AS cohort, count(*), avg(spent) FROM (SELECT customer_id, min(order_date) AS first_day, sum(revenue) AS spent FROM orders GROUP BY 1) GROUP BY 1 ORDER BY 1
SELECT count(*) AS lapsed FROM (SELECT customer_id, max(order_date) AS last_day FROM orders GROUP BY 1) WHERE last_day < DATE '2026-07-01'
SELECT lines, count(*), avg(total) FROM (SELECT order_id, count(*) AS lines, sum(revenue) AS total FROM orders GROUP BY 1) GROUP BY 1 ORDER BY 1
SELECT category, count(DISTINCT customer_id) FROM orders WHERE customer_id IN (SELECT customer_id FROM orders WHERE product_id = 'P7') GROUP BY 1 ORDER BY 2 DESC
SELECT b.product, count(*) FROM orders a JOIN orders b USING (order_id) WHERE a.product_id = 'P3' AND b.product_id <> 'P3' GROUP BY 1 ORDER BY 2 DESC LIMIT 5
SELECT name, stock, reorder_level FROM products WHERE stock < reorder_level ORDER BY stock LIMIT 20
SELECT supplier, sum(stock * unit_cost) AS stock_value FROM products GROUP BY 1 ORDER BY 2 DESC
SELECT p.name, p.stock, s.units FROM products p LEFT JOIN (SELECT product_id, sum(quantity) AS units FROM orders WHERE order_date >= DATE '2026-10-01' GROUP BY 1) s USING (product_id) ORDER BY s.units DESC LIMIT 10
