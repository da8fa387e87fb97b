package com.example;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

public class EchoServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        response.setContentType("text/html");
        String title = request.getParameter("title");
        String heading = String.format("<h1>%s (%d)</h1>", title, 2);
        response.getOutputStream().write(heading.getBytes(StandardCharsets.UTF_8));
        response.getOutputStream().write(request.getParameter("text").getBytes(StandardCharsets.UTF_8));
    }
}
