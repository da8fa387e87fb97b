package com.example;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

public class SwapServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        String kind = request.getParameter("kind");
        String sql = "SELECT name FROM items WHERE NOT hidden AND kind = '" + kind + "'";
        kind = kind.toUpperCase();
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:app")) {
            list(connection.createStatement().executeQuery(sql), response);
            response.getWriter().println(kind);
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
