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

public class ItemServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        Connection connection = null;
        Statement statement = null;
        try {
            connection = DriverManager.getConnection("jdbc:h2:mem:app");
            statement = connection.createStatement();
            String kind = request.getParameter("kind");
            String query = "SELECT name FROM items WHERE NOT hidden AND kind = '" + kind + "'";
            list(statement.executeQuery(query), response);
        } catch (SQLException e) {
            throw new ServletException(e);
        } finally {
            try {
                if (statement != null) statement.close();
                if (connection != null) connection.close();
            } catch (SQLException ignored) {
                // Nothing more can be done.
            }
        }
    }

    private static void list(ResultSet rows, HttpServletResponse response) throws SQLException, IOException {
        response.setContentType("text/plain");
        while (rows.next()) {
            response.getWriter().println(rows.getString("name"));
        }
    }
}
