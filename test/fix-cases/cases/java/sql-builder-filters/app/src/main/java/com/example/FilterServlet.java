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

public class FilterServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        String name = request.getParameter("name");
        String kind = request.getParameter("kind");
        StringBuilder sql = new StringBuilder("SELECT name FROM items WHERE NOT hidden");
        if (name != null) {
            sql.append(" AND name LIKE '%").append(name).append("%'");
        }
        if (kind != null) {
            sql.append(" AND kind = '");
            sql.append(kind);
            sql.append("'");
        }
        sql.append(" ORDER BY name");
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:app");
             Statement statement = connection.createStatement()) {
            list(statement.executeQuery(sql.toString()), response);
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
