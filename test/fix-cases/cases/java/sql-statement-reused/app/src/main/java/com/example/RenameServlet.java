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

public class RenameServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        String from = request.getParameter("from");
        String to = request.getParameter("to");
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:app");
             Statement statement = connection.createStatement()) {
            statement.execute("SET QUERY_TIMEOUT 5000");
            int changed = statement.executeUpdate("UPDATE items SET name = '" + to + "' WHERE name = '" + from + "'");
            ResultSet rows = statement.executeQuery("SELECT name FROM items WHERE name = '" + to + "'");
            list(rows, response);
            response.getWriter().println(changed);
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
