"""What is made from the grades: feedback pages, the class report and exports."""
