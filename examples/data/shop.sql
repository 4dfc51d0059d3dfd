CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name VARCHAR(100) NOT NULL,
    tier VARCHAR(10) NOT NULL,
    discount DECIMAL(4, 2) NOT NULL
);

INSERT INTO customers VALUES
    (1, 'Harbour Books', 'gold', 0.15),
    (2, 'Maple Bakery', 'silver', 0.05),
    (3, 'North Cycles', 'gold', 0.12);
