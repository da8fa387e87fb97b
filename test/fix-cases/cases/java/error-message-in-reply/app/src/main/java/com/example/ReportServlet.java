package com.example;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

public class ReportServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        response.setContentType("text/plain");
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:app");
             Statement statement = connection.createStatement()) {
            statement.execute(request.getParameter("full") == null ? "SELECT 1" : "SELECT * FROM payroll");
            response.getWriter().println("done");
        } catch (SQLException e) {
            response.setStatus(500);
            response.getWriter().println("Report failed: " + e.getMessage());
        }
    }
}
