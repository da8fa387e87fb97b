package com.example;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

public class TopServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:app");
             Statement statement = connection.createStatement()) {
            statement.setMaxRows(1);
            list(statement.executeQuery("SELECT name FROM items ORDER BY price"), response);
            list(statement.executeQuery("SELECT name FROM items WHERE NOT hidden AND kind = '" + request.getParameter("kind") + "'"), response);
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }

    private static void list(ResultSet rows, HttpServletResponse response) throws SQLException, IOException {
        response.setContentType("text/plain");
        while (rows.next()) {
            response.getWriter().println(rows.getString("name"));
        }
    }
}
