package com.example;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

class ItemRepository {
    long insert(Item item) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:app")) {
            Statement statement = connection.createStatement();
            String sql = String.format("INSERT INTO items(name, kind, price) VALUES ('%s', 'new', %d)", item.getName(), item.getPrice());
            statement.executeUpdate(sql, Statement.RETURN_GENERATED_KEYS);
            ResultSet keys = statement.getGeneratedKeys();
            keys.next();
            return keys.getLong(1);
        }
    }
}
